"""Laying a figure's outlines in a field, and filling the rest with a maze that joins them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial import KDTree
from shapely import affinity

from labyrinth.base import notes, rng
from labyrinth.base.arrays import Array
from labyrinth.geometry import regions
from labyrinth.geometry.regions import Region
from labyrinth.kinds.maze import carving, steering
from labyrinth.kinds.maze.aerial import AerialFloor
from labyrinth.kinds.maze.design import Maze
from labyrinth.kinds.maze.grid import EAST, NORTH, SOLID, SOUTH, STEPS, WEST, all_open
from labyrinth.kinds.maze.squares import SquareFloor
from labyrinth.model.design import Body
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.picture import Picture

STEP = 0.1  # between the points of a curve
APART = 1.03  # which leaves a unit once the curves are simplified
_ONE_BEND = 1.8  # Points this near along a curve are round one corner, with no wall between.
_SHORTEST = 2.5
_MARGIN = 3  # cells of maze round a figure that brings no margin of its own
_SMALLEST = 0.7
_LONGEST_LINK = 2.6
_MOST_SLANT = 1.55  # how far along a curve its link may stay within a unit: about 42 degrees
_BETWEEN_LINKS = 9
_TRUE_TO = 0.012
_WHOLE, _LEGIBLE = 0.85, 0.5  # shares of the outline
_ATTEMPTS = 8
_ROUTE = 0.23  # of all the nodes. With its long moves on curves, that is a quarter of all paths.
_LINKS_PASSED = 2.0  # one onto an outline, and one off it


class _Link(NamedTuple):
    """A straight path from a cell to a curve."""

    cell: int
    curve: int
    point: int  # of the curve, which its end replaces
    path: Region
    slant: float


def draft(picture: Picture, plot: Plot, blank: Maze) -> Draft[Body]:
    figure = _placed(picture, plot.inside)

    def finish(seed: str) -> Maze:
        state, floor = rng.new_state(seed, "maze"), None
        for _ in range(_ATTEMPTS):
            curves = _cuttable(figure, partial(_allowed, plot, blank), state)
            floor = (_filled(blank, figure, curves, state) if curves else None) or floor
            if floor and _follows_a_curve(floor):
                break
        cut = sum(shapely.LineString(it).length for it in floor.curves) if floor else 0
        if (shown := cut / figure.length) < _LEGIBLE:
            raise picture.too_fine(blank.size, 1.5)
        if shown < _WHOLE:
            notes.note(
                f"{1 - shown:.0%} of the figure's outline is left out, to keep the walls "
                "whole. A larger field, or narrower paths and walls, would show more."
            )
        return replace(blank, floor=floor)

    return Draft(blank, finish)


def _follows_a_curve(floor: AerialFloor) -> bool:
    route = floor.network.shortest_route(floor.ends[0], floor.ends[1:])
    return route is not None and route.max() >= floor.squares.grid.openings.size


def _placed(picture: Picture, inside: Array) -> Region:
    """A figure that brings no margin of its own shrinks until some maze lies round it."""
    rows, cols = picture.room(inside)
    box = picture.figure.box((cols.stop - cols.start, rows.stop - rows.start))
    left, top, right, bottom = np.add(box, [cols.start, rows.start] * 2).tolist()
    figure = regions.traced(picture.figure.smooth(), (left, top, right, bottom))
    if figure.distance(shapely.box(left, top, right, bottom).exterior) > 0.5:
        return figure
    ground = ndimage.binary_erosion(inside, iterations=min(_MARGIN, 1 + min(inside.shape) // 16))
    sizes = [affinity.scale(figure, *[scale] * 2) for scale in np.arange(1, _SMALLEST, -0.02)]

    def lost(shape: Region) -> float:
        col, row = shapely.get_coordinates(shape.segmentize(0.5)).astype(int).T
        return float(np.mean(~np.pad(ground, (0, 1))[row, col]))

    # Shrinking does not help a figure past a pond in the middle.
    return min(sizes, key=lambda shape: lost(shape) - 0.1 * shape.area / figure.area)


def _allowed(plot: Plot, blank: Maze, points: Array) -> Array:
    """For each point, whether it is among four cells, on the site, and clear of the ends."""
    inside, (col, row) = np.pad(plot.inside, 1), np.floor(points + 0.5).astype(int).T
    among = (
        inside[row, col] & inside[row, col + 1] & inside[row + 1, col] & inside[row + 1, col + 1]
    )
    ends = KDTree(blank.centres_of(np.array(blank.end_cells())))
    allowed: Array = among & (ends.query(points)[0] > 2 * APART)
    return allowed & plot.holds(points, 2 * _TRUE_TO) if plot.holds else allowed


def _filled(blank: Maze, figure: Region, curves: list[Array], state: Array) -> AerialFloor | None:
    """Kruskal's algorithm: links here and there, an ordinary maze, and then whatever is left.

    None if the curves cut the goal off.
    """
    inside, cols = blank.grid.inside, blank.grid.cols
    lines = shapely.multilinestrings([shapely.LineString(curve) for curve in curves])
    shapely.prepare([lines, figure])
    centres = np.argwhere(np.ones_like(inside))[:, ::-1] + 0.5
    free = inside & ~shapely.dwithin(lines, shapely.points(centres), APART).reshape(inside.shape)
    ordinary = carving.perfect(inside, blank.settings["algorithm"], state).ravel()
    cell, down = np.nonzero(all_open(free).reshape(-1, 1) & [EAST, SOUTH])
    pairs = np.column_stack([cell, cell + np.where(down, cols, 1)])
    is_clear = ~shapely.dwithin(lines, shapely.linestrings(centres[pairs]), APART)
    # Rows in the figure shade it, as an engraver would.
    is_shaded = shapely.contains_xy(figure, *centres[cell].T)
    is_late = np.where(is_shaded, down, ordinary[cell] & EAST << down == 0)
    order = np.argsort(is_late + rng.uniforms(state, len(cell)), kind="stable")
    candidates = list(_links(inside, free, curves))
    shuffled = np.argsort(
        [it.slant for it in candidates] + 0.1 * rng.uniforms(state, len(candidates))
    )
    joined, links = DisjointSet(range(inside.size + len(curves))), list[_Link]()

    def link(least: float) -> None:
        for it in map(candidates.__getitem__, shuffled):
            is_apart = not shapely.dwithin(it.path, [other.path for other in links], least).any()
            if is_apart and joined.merge(it.cell, inside.size + it.curve):
                links.append(it)

    link(_BETWEEN_LINKS)
    taken = [n for n in order[is_clear[order]].tolist() if joined.merge(*pairs[n].tolist())]
    link(1 - 1e-6)
    reached = joined.subset(int(np.ravel_multi_index(blank.grid.start, inside.shape)))
    is_reached = np.isin(cell, list(reached))
    kept = [n for n in range(len(curves)) if inside.size + n in reached]
    drawn, stored = [], []
    for number, n in enumerate(kept):
        own = sorted((it for it in links if it.curve == n), key=lambda it: it.point)
        points, junctions = _simplified(curves[n], own)
        drawn.append(points)
        stored += [
            (*divmod(it.cell, cols), number, at) for it, at in zip(own, junctions, strict=True)
        ]
    curved = partial(AerialFloor, curves=tuple(drawn), links=tuple(sorted(stored)))
    floor = curved(_squares(blank, pairs[taken][is_reached[taken]]))
    if floor.ends[1] not in reached:
        return None
    whole = curved(_squares(blank, pairs[is_clear & is_reached]))
    return curved(_squares(blank, _touring(floor, whole, cell[is_shaded], state)))


def _squares(blank: Maze, pairs: Array) -> SquareFloor:
    """The blank's cells, with a passage from the first of each pair east or south to the second."""
    grid = blank.grid
    openings, down = np.where(grid.inside, 0, SOLID).ravel(), np.diff(pairs).ravel() > 1
    np.add.at(openings, pairs[:, 0], np.where(down, SOUTH, EAST))
    np.add.at(openings, pairs[:, 1], np.where(down, NORTH, WEST))
    return SquareFloor(replace(grid, openings=openings.reshape(grid.rows, grid.cols)))


def _touring(floor: AerialFloor, whole: AerialFloor, shaded: Array, state: Array) -> Array:
    """The pairs of squares to join, of those in `whole`, for a long route through the figure."""
    nodes, squares = floor.nodes(), floor.squares.grid.openings.size
    figure = nodes[(nodes >= squares) | np.isin(nodes, shaded)]
    target = steering.Target(_ROUTE * len(nodes), fixed_passed=_LINKS_PASSED)
    maze = whole.network.keeping(whole.network.moves_in(floor.network))
    exits = steering.steered(maze, whole.network, floor.ends, figure, target, state)
    left, reached = maze._replace(exits=exits).steps(np.arange(squares))
    pairs: Array = np.column_stack([left, reached])[(left < reached) & (reached < squares)]
    return pairs


def _links(inside: Array, free: Array, curves: list[Array]) -> Iterator[_Link]:
    """Along the grid's lines, wherever they meet a curve squarely and pass near no other."""
    points = np.concatenate(curves)
    owner = np.repeat(range(len(curves)), list(map(len, curves)))
    first, near = np.searchsorted(owner, owner), shapely.STRtree(shapely.points(points))
    squares = np.floor(points - 0.5)
    crossed = (np.diff(squares, axis=0) != 0) & (np.diff(owner) == 0)[:, None]
    for n, axis in np.argwhere(crossed).tolist():
        if not 1 < (n - first[n]) * STEP < len(curves[owner[n]]) * STEP - 1:
            continue
        here, step = points[n], points[n + 1] - points[n]
        line = squares[n : n + 2, axis].max() + 0.5
        junction = (here + step * (line - here[axis]) / step[axis]).round(3)
        for heading in STEPS.values():
            if not heading[axis]:  # Headings are in rows and columns, and points in x and y.
                continue
            passed = np.floor(junction[::-1] + np.outer([0.5, 1.5, 2.5], heading)).astype(int)
            passed = passed[((passed >= 0) & (passed < inside.shape)).all(axis=1)]
            cell = next((it for it in map(tuple, passed) if free[it] or not inside[it]), None)
            if cell is None or not free[cell]:
                continue
            path = shapely.LineString([np.add(cell[::-1], 0.5), junction])
            beside = near.query(path, "dwithin", APART)
            slant = abs(beside - n).max() * STEP
            if (
                path.length <= _LONGEST_LINK
                and slant <= _MOST_SLANT
                and {*owner[beside]} == {owner[n]}
            ):
                yield _Link(
                    int(np.ravel_multi_index(cell, inside.shape)),
                    int(owner[n]),
                    int(n - first[n]),
                    path,
                    slant,
                )


def _simplified(curve: Array, links: list[_Link]) -> tuple[Array, list[int]]:
    """The curve with no more points than it needs stakes, and those of them where links join."""
    curve, cuts = curve.round(3), [0, *(link.point for link in links), len(curve) - 1]
    curve[cuts[1:-1]] = [link.path.coords[1] for link in links]
    parts = [
        shapely.get_coordinates(shapely.LineString(curve[first : last + 1]).simplify(_TRUE_TO))[1:]
        for first, last in pairwise(cuts)
    ]
    return np.concatenate([curve[:1], *parts]), np.cumsum(list(map(len, parts)))[:-1].tolist()


def _cuttable(figure: Region, allowed: Callable[[Array], Array], state: Array) -> list[Array]:
    """The figure's outlines as curves that lie on allowed ground, a unit from each other.

    They are open, so that they make no loop. Of two that come too near, the shorter gives way.
    """
    rings = sorted(shapely.get_rings(shapely.get_parts(figure)), key=lambda ring: -ring.length)
    curves = []
    for ring, share in zip(rings, rng.uniforms(state, len(rings)), strict=True):
        along = (np.arange(0, ring.length, STEP) + share * ring.length) % ring.length
        curves.append(shapely.get_coordinates(shapely.line_interpolate_point(ring, along)))
    points, owner = np.concatenate(curves), np.repeat(range(len(curves)), list(map(len, curves)))
    pairs = KDTree(points).query_pairs(APART, output_type="ndarray")
    pairs, kept = pairs[np.argsort(pairs[:, 0], kind="stable")], allowed(points)
    while True:
        run = np.cumsum(np.diff(owner, prepend=-1) | np.diff(kept, prepend=False) != 0)
        kept &= np.bincount(run)[run] * STEP >= _SHORTEST
        one, other = pairs.T
        is_wall = (run[one] != run[other]) | ((other - one) * STEP > _ONE_BEND)
        clashes = pairs[kept[one] & kept[other] & is_wall]
        if not len(clashes):
            return [points[run == number] for number in np.unique(run[kept])]
        for first, second in clashes.tolist():
            kept[second] &= not kept[first]
