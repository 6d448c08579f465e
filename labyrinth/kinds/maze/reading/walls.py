"""The walls that every reader finds, and what their outer wall encloses."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Cell
from labyrinth.geometry.pixels import grown, parts


@dataclass(frozen=True)
class MarkedEnd:
    """The places that could be one end of the route, and what in the source says so."""

    places: tuple[Cell, ...]
    source: str


@dataclass(frozen=True, eq=False)
class WallMap:
    """Walls as squares. With thin walls, cell r, c is square 2r + 1, 2c + 1.

    `ys` and `xs` say where each row and column of squares lies in the source.
    """

    style: str
    unit: Literal["square", "cell"]
    walls: Array
    ys: Array
    xs: Array
    start: MarkedEnd | None = None
    goal: MarkedEnd | None = None
    advice: str = ""  # For a message that the ends do not fit these walls.
    doubts: Array = field(default_factory=lambda: np.zeros((), bool))  # May be wall or floor.
    to_source: Array | None = None  # A homography, if `ys` and `xs` are in a straightened copy.
    signs: tuple[tuple[Cell, bool], ...] = ()  # Cells with a word or arrow, and if it says Start.

    @property
    def pitch(self) -> float:
        """The distance in the source from one square or cell to the next."""
        step = min(np.diff(axis).mean() if len(axis) > 1 else 1 for axis in (self.ys, self.xs))
        return float(step) * (2 if self.unit == "cell" else 1)

    def squares(self, places: Array) -> Array:
        return places if self.unit == "square" else 2 * places + 1

    def positions(self, route: Array) -> Array:
        """Where the cells or squares of a route lie in the source, as y and x."""
        return self.in_source(self.squares(route))

    def in_source(self, squares: Array) -> Array:
        ys, xs = self.ys[squares[:, 0]], self.xs[squares[:, 1]]
        if self.to_source is not None:
            xs, ys, depths = self.to_source @ [xs, ys, np.ones(len(xs))]
            ys, xs = ys / depths, xs / depths
        return np.column_stack([ys, xs])


def not_a_maze(cause: str) -> LabyrinthError:
    return LabyrinthError(f"{cause}. Give a rectangular maze, as text or as a picture.")


def with_midpoints(lines: Array) -> Array:
    """The positions of wall lines, with the middles of the cells between them."""
    return np.insert(lines, range(1, len(lines)), (lines[:-1] + lines[1:]) / 2)


def cell_at(ys: Array, xs: Array, y: float, x: float) -> Cell:
    """The cell nearest to a position among thin walls."""
    return int(np.abs(ys[1::2] - y).argmin()), int(np.abs(xs[1::2] - x).argmin())


def is_lattice(walls: Array) -> bool:
    """Whether the squares form cells at odd places, with walls from post to post."""
    if min(walls.shape) < 3 or not (walls.shape[0] % 2 and walls.shape[1] % 2):
        return False
    for squares in (walls, walls.T):
        sides, posts = squares[1::2, ::2], squares[::2, ::2]
        loose = sides & ~(posts[:-1] & posts[1:])
        if loose.any() or (squares[1::2, 1::2] & ~(sides[:, :-1] & sides[:, 1:])).any():
            return False
    return True


def inside_of(walls: Array) -> Array:
    """The squares of a shaped maze, without the blank corners and bays of its bounding box.

    The outside is where posts are missing, since that cannot leak in through a gap.
    """
    everything = np.ones(walls.shape, bool)
    missing = ~walls[::2, ::2]
    edge = np.argwhere(missing & rim_of(everything[::2, ::2]))
    if not len(edge) or not is_lattice(walls):
        return everything
    blanks = parts(missing)
    beyond = np.isin(blanks, blanks[*edge.T])
    inside = ~everything
    inside[1::2, 1::2] = ~(beyond[:-1, :-1] | beyond[:-1, 1:] | beyond[1:, :-1] | beyond[1:, 1:])
    inside = grown(inside)
    # A wide gap lacks posts too, but no wall parts it from the rest.
    shore = walls[inside & grown(~inside)]
    return inside if shore.size and shore.mean() > 0.85 else everything


def rim_of(inside: Array) -> Array:
    """The outermost squares of `inside`, where the outer wall stands."""
    rim: Array = inside & grown(np.pad(~inside, 1, constant_values=True))[1:-1, 1:-1]
    return rim


def has_outer_wall(walls: Array, inside: Array | None = None) -> bool:
    return bool(walls[rim_of(np.ones_like(walls) if inside is None else inside)].mean() >= 0.6)


def gaps_in(walls: Array, inside: Array) -> list[Array]:
    """The squares of each gap in the outer wall, in reading order."""
    holes = rim_of(inside) & ~walls
    gaps = _grouped(holes)
    if len(gaps) <= 2:
        return gaps
    if is_lattice(walls):
        # A bay one cell wide in the outline looks like a gap, but leads nowhere.
        floors = parts(inside & ~walls)
        sizes = np.bincount(floors[floors > 0])
        real = [gap for gap in gaps if sizes[floors[*gap[0]]] > sizes.max() / 4]
        if len(real) == 2:
            return real
    # A maze that was cropped too closely has lost one side of its outer wall.
    side = max(holes[0], holes[-1], holes[:, 0], holes[:, -1], key=np.mean)
    if side.mean() > 0.6:
        side[:] = False
        if len(real := _grouped(holes)) == 2:
            return real
    return gaps


def _grouped(holes: Array) -> list[Array]:
    points, labels = np.argwhere(holes), parts(holes)[holes] - 1
    return np.split(points[np.argsort(labels, kind="stable")], np.cumsum(np.bincount(labels)))[:-1]


def interleaved(level: Array, upright: Array) -> Array:
    """Lay out as squares a value for each horizontal side and each (transposed) vertical one."""
    squares = np.zeros((2 * len(level) - 1, 2 * len(upright) - 1, *level.shape[2:]), level.dtype)
    squares[::2, 1::2], squares[1::2, ::2] = level, upright.swapaxes(0, 1)
    return squares
