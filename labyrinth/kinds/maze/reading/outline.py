"""The outer wall of a maze: what lies inside it, and where it has gaps."""

import cv2
import numpy as np

from labyrinth.base.arrays import Array


def is_lattice(walls: Array) -> bool:
    """Whether these squares are cells at odd places, with walls from post to post between."""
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


def grown(mask: Array) -> Array:
    padded = np.pad(mask, 1)
    tall = padded[:-2] | padded[1:-1] | padded[2:]
    wide: Array = tall[:, :-2] | tall[:, 1:-1] | tall[:, 2:]
    return wide


def parts(mask: Array) -> Array:
    """A number for each connected part, from 1 in reading order."""
    return cv2.connectedComponentsWithAlgorithm(mask.astype(np.uint8), 4, cv2.CV_32S, cv2.CCL_WU)[1]


def bounds(mask: Array) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return slice(top, top + height), slice(left, left + width)
