"""Filling a field round the curves of its figures with a maze that joins them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial import KDTree

from labyrinth.base import notes, rng
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry.chains import point_numbers
from labyrinth.geometry.lattice import xy
from labyrinth.geometry.regions import Region
from labyrinth.kinds.maze import aerial_figures, carving, tour
from labyrinth.kinds.maze.aerial import AerialFloor
from labyrinth.kinds.maze.aerial_figures import APART, SHORTEST, STEP, LaidFigure
from labyrinth.kinds.maze.design import Maze
from labyrinth.kinds.maze.grid import EAST, NORTH, SOLID, SOUTH, STEPS, WEST, all_open
from labyrinth.kinds.maze.options import MazeOptions
from labyrinth.kinds.maze.squares import SquareFloor
from labyrinth.model.body import Body
from labyrinth.model.kind import Draft, Plot

_LONGEST_LINK, _MOAT = 3.1, 1.6  # A figure stands out only with more crop round it.
_MOST_SLANT = 1.55  # how far along a curve its link may stay within a unit: about 42 degrees
_BETWEEN_LINKS, _LETTERS_PASSED = 9, 3
_TRUE_TO = 0.012
_WHOLE, _LEGIBLE, _UNNOTICED = 0.85, 0.5, 0.02  # shares of a figure's lines
_ATTEMPTS = 8


class _Link(NamedTuple):
    """A straight path from a cell to a curve."""

    cell: int
    curve: int
    point: int  # of the curve, which its end replaces
    path: Region
    slant: float


class _Filled(NamedTuple):
    """A perfect maze among the curves. Its passages between cells are pairs of them."""

    curves: dict[int, Array]  # those that it reaches, by their numbers
    pairs: Array
    links: list[_Link]
    possible_pairs: Array  # these, and the others that it could have
    possible_links: list[_Link]


def draft(options: MazeOptions, plot: Plot, blank: Maze) -> Draft[Body]:
    terrain = plot.terrain(blank.frame("chords"))
    assert terrain, "only a field has figures"
    free = plot.inside.copy()
    for row, col in blank.end_cells()[: len(plot.gates)]:  # Figures with no box keep off gates.
        free[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2] = False
    figures = aerial_figures.laid(options.aerial, free, terrain.plan)
    allowed, area = partial(_allowed, plot, blank), shapely.union_all([it.area for it in figures])
    words = [shapely.multilinestrings(it.lines) for it in figures if not it.area]
    uncut = shapely.union_all(shapely.buffer(words, 3 * _MOAT)).buffer(-2 * _MOAT)
    uncut |= area.buffer(_MOAT) - area
    for wanted, figure in zip(options.aerial, figures, strict=True):
        points = shapely.get_coordinates(shapely.segmentize(figure.lines, STEP))
        lost = 1 - allowed(points).mean()
        fault = (
            f"{lost:.0%} of the figure {figure.picture.figure.name} lies off the field, on an "
            "obstacle or at a gate. Give it a box that is clear of them, as in @10,20,50,60."
        )
        if lost > (1 - _LEGIBLE if figure.area else _UNNOTICED):
            if not (wanted.box or plot.holds):  # Finer paths leave more room by the ends.
                raise aerial_figures.too_fine(figure.picture, blank.size, 1.3)
            raise LabyrinthError(fault)
        if lost > _UNNOTICED:
            notes.warn(fault)

    def attempt(state: Array) -> tuple[Array, _Filled | None, Array]:
        """The share of each figure that is cut, the maze, and each curve's figure."""
        found = aerial_figures.cuttable(figures, allowed, state)
        curves = [curve for _, curve in found]
        owners, is_letter = np.array([n for n, _ in found]), [not figures[n].area for n, _ in found]
        filled = _filled(blank, area, uncut, curves, is_letter, state) if found else None
        cut = shapely.MultiLineString(list(filled.curves.values()) if filled else [])
        return np.array([_shown(figure, cut) for figure in figures]), filled, owners

    def finish(seed: str) -> Maze:
        state = rng.new_state(seed, "maze")
        tried = [attempt(state)]
        while len(tried) < _ATTEMPTS and not (tried[-1][0] >= _WHOLE).all():
            tried.append(attempt(state))
        shown, filled, owners = max(tried, key=lambda it: it[0].min())
        for figure, share in zip(figures, shown, strict=True):
            _tell_of_loss(figure, share, blank)
        assert filled
        paths, whole = _paths(blank, filled, area, owners)
        maze = tour.toured(paths, terrain, options.route_length, state)
        left, reached = maze.steps(np.arange(plot.inside.size))
        pairs = np.column_stack([left, reached])[left < reached]
        taken = {*map(tuple, pairs.tolist())}
        possible = zip(filled.possible_links, whole.link_nodes(), strict=True)
        links = [link for link, nodes in possible if nodes in taken]
        pairs = pairs[pairs[:, 1] < plot.inside.size]
        return replace(blank, floor=_floor(blank, filled.curves, pairs, links))

    return Draft(blank, finish)


def _letters(figure: LaidFigure) -> Array:
    """Its strokes, as one shape for each letter, dot or accent."""
    strokes = shapely.multilinestrings(figure.lines)
    letters: Array = shapely.intersection(shapely.get_parts(strokes.buffer(STEP)), strokes)
    return letters


def _shown(figure: LaidFigure, cut: Region) -> float:
    """The share of its outline that is cut, or of its worst letter but for a stencil's gaps."""
    if figure.area:
        parts, reach = [shapely.multilinestrings(figure.lines)], STEP
    else:
        parts, reach = [it for it in _letters(figure) if it.length > SHORTEST + STEP], APART / 2
    near = cut.buffer(reach, quad_segs=2)
    return float(min((it.intersection(near).length / it.length for it in parts), default=0))


def _tell_of_loss(figure: LaidFigure, shown: float, blank: Maze) -> None:
    if shown < (_LEGIBLE if figure.area else _WHOLE):  # Words must not lose a letter.
        raise aerial_figures.too_fine(figure.picture, blank.size, 1.5)
    if not figure.area and shapely.length(_letters(figure)).min() < SHORTEST:
        notes.warn(f"the dots and accents of {figure.picture.figure.name} are too small to cut.")
    if shown < _WHOLE:
        notes.note(
            f"{1 - shown:.0%} of the outline of {figure.picture.figure.name} is left out, to keep "
            "the walls whole. A larger field, or narrower paths and walls, would show more."
        )


def _paths(
    blank: Maze, filled: _Filled, area: Region, owners: Array
) -> tuple[tour.Passages, AerialFloor]:
    """The maze as a tour takes it, and the floor with every passage that it could have."""
    whole = _floor(blank, filled.curves, filled.possible_pairs, filled.possible_links)
    network, squares = whole.network, blank.grid.openings.size
    count = len(network.exits)
    left, reached = network.steps()
    low, high = np.sort([left, reached], axis=0)
    possible = zip(filled.possible_links, whole.link_nodes(), strict=True)
    links = [nodes for link, nodes in possible if link in filled.links]
    is_curve = low >= squares
    is_cut = is_curve | np.isin(low * count + high, np.vstack([filled.pairs, links]) @ [count, 1])
    is_inside = shapely.contains_xy(area, *xy(network.places(np.arange(count))).T)
    nodes = np.unique(low[is_curve].tolist() + high[is_curve].tolist())
    figure = owners[list(filled.curves)][whole.cells_of(nodes)[:, 0] - blank.grid.rows]
    pictures = [nodes[figure == n] for n in np.unique(figure)]
    maze, free = network.keeping(is_cut), network.keeping(~is_curve)
    return tour.Passages(
        whole, maze, free, whole.lengths, pictures, np.flatnonzero(is_inside)
    ), whole


def _allowed(plot: Plot, blank: Maze, points: Array) -> Array:
    """For each point, whether it is among four cells, on the site, and clear of the ends."""
    inside, (col, row) = (
        np.pad(plot.inside, 1),
        np.floor(points + 0.5).clip(0, blank.size).astype(int).T,
    )
    among = (
        inside[row, col] & inside[row, col + 1] & inside[row + 1, col] & inside[row + 1, col + 1]
    )
    ends = KDTree(blank.centres_of(np.array(blank.end_cells())))
    allowed: Array = among & (ends.query(points)[0] > 2 * APART)
    if plot.holds:
        allowed &= plot.holds(points, 2 * _TRUE_TO)
    return allowed


def _filled(
    blank: Maze,
    figure: Region,
    uncut: Region,
    curves: list[Array],
    is_letter: list[bool],
    state: Array,
) -> _Filled | None:
    """Kruskal's algorithm: links here and there, an ordinary maze, and then whatever is left.

    None if the curves cut the goal off.
    """
    inside, cols = blank.grid.inside, blank.grid.cols
    lines = shapely.multilinestrings([shapely.LineString(curve) for curve in curves])
    shapely.prepare([lines, figure])
    centres = np.argwhere(np.ones_like(inside))[:, ::-1] + 0.5
    free = inside & ~shapely.dwithin(lines, shapely.points(centres), APART).reshape(inside.shape)
    free &= ~shapely.contains_xy(uncut, *centres.T).reshape(inside.shape)
    ordinary = carving.perfect(inside, blank.settings["algorithm"], state).ravel()
    cell, down = np.nonzero(all_open(free).reshape(-1, 1) & [EAST, SOUTH])
    pairs = np.column_stack([cell, cell + np.where(down, cols, 1)])
    is_clear = ~shapely.dwithin(lines, shapely.linestrings(centres[pairs]), APART)
    # Rows in the figure shade it, as an engraver would.
    is_shaded = shapely.contains_xy(figure, *centres[cell].T)
    is_late = np.where(is_shaded, down, ordinary[cell] & EAST << down == 0)
    order = np.argsort(is_late + rng.uniforms(state, len(cell)), kind="stable")
    candidates = list(_links(inside, free, curves, is_letter))
    shuffled = np.argsort(
        [it.slant for it in candidates] + 0.1 * rng.uniforms(state, len(candidates))
    )
    joined, links = DisjointSet(range(inside.size + len(curves))), list[_Link]()
    tips = point_numbers(np.concatenate([curve[[0, -1]] for curve in curves]))[1]
    for tip, first in enumerate(np.unique(tips, return_index=True)[1][tips].tolist()):
        joined.merge(inside.size + tip // 2, inside.size + first // 2)
    pieces = np.array([joined[inside.size + n] for n in range(len(curves))])
    sizes = np.bincount(pieces, np.multiply(list(map(len, curves)), is_letter))
    best = dict[object, _Link]()
    for it in map(candidates.__getitem__, shuffled):
        # A letter has one way in, but the largest have one above and one below, for the route.
        is_passed = sizes[piece := pieces[it.curve]] >= np.sort(sizes)[-_LETTERS_PASSED]
        door = piece, is_passed and it.path.coords[0][1] < it.path.coords[1][1]
        best.setdefault(door if is_letter[it.curve] else it, it)

    def link(least: float, joins: bool) -> None:
        for it in best.values():
            is_apart = not shapely.dwithin(it.path, [other.path for other in links], least).any()
            if is_apart and (not joins or joined.merge(it.cell, inside.size + it.curve)):
                links.append(it)

    link(_BETWEEN_LINKS, joins=True)
    taken = [n for n in order[is_clear[order]].tolist() if joined.merge(*pairs[n].tolist())]
    link(1 - 1e-6, joins=True)
    start, goal = blank.floor.ends
    if goal not in (reached := joined.subset(start)):
        return None
    cut, is_reached = [it for it in links if it.cell in reached], np.isin(cell, list(reached))
    link(1 - 1e-6, joins=False)
    return _Filled(
        {n: curve for n, curve in enumerate(curves) if inside.size + n in reached},
        pairs[taken][is_reached[taken]],
        cut,
        pairs[is_clear & is_reached],
        [it for it in links if {it.cell, inside.size + it.curve} <= reached],
    )


def _floor(blank: Maze, curves: dict[int, Array], pairs: Array, links: list[_Link]) -> AerialFloor:
    """Each curve has no more points than it needs stakes. The links keep their order."""
    drawn, stored = list[Array](), {}
    for n, curve in curves.items():
        own, curve = {it.point: it for it in links if it.curve == n}, curve.round(3)
        for point, link in own.items():
            curve[point] = np.round(link.path.coords[1], 3)
        points = [curve[0]]
        junctions = {0: 0}
        for first, last in pairwise(sorted({0, *own, len(curve) - 1})):
            points += shapely.LineString(curve[first : last + 1]).simplify(_TRUE_TO).coords[1:]
            junctions[last] = len(points) - 1
        for point, link in own.items():
            stored[link] = *divmod(link.cell, blank.grid.cols), len(drawn), junctions[point]
        drawn.append(np.array(points))
    return AerialFloor(_squares(blank, pairs), tuple(drawn), tuple(map(stored.__getitem__, links)))


def _squares(blank: Maze, pairs: Array) -> SquareFloor:
    """The blank's cells, with a passage from the first of each pair east or south to the second."""
    grid = blank.grid
    openings, down = np.where(grid.inside, 0, SOLID).ravel(), np.diff(pairs).ravel() > 1
    np.add.at(openings, pairs[:, 0], np.where(down, SOUTH, EAST))
    np.add.at(openings, pairs[:, 1], np.where(down, NORTH, WEST))
    return SquareFloor(replace(grid, openings=openings.reshape(grid.rows, grid.cols)))


def _links(
    inside: Array, free: Array, curves: list[Array], is_letter: list[bool]
) -> Iterator[_Link]:
    """From the grid's lines, wherever they meet a curve squarely and pass near no other."""
    points = np.concatenate(curves)
    owner = np.repeat(range(len(curves)), list(map(len, curves)))
    first, near = np.searchsorted(owner, owner), shapely.STRtree(shapely.points(points))
    cells = shapely.STRtree(shapely.points(np.argwhere(free)[:, ::-1] + 0.5))
    squares = np.floor(points - 0.5)
    crossed = (np.diff(squares, axis=0) != 0) & (np.diff(owner) == 0)[:, None]
    junctions = []
    for n, axis in np.argwhere(crossed).tolist():
        if 1 < (n - first[n]) * STEP < len(curves[owner[n]]) * STEP - 1:
            here, step = points[n], points[n + 1] - points[n]
            line = squares[n : n + 2, axis].max() + 0.5
            junctions.append((n, axis, (here + step * (line - here[axis]) / step[axis]).round(3)))
    # A curve can be joined at its tip too, which is the only way into some letters.
    tips = np.flatnonzero(np.diff(owner, prepend=-1) | np.diff(owner, append=-1))
    junctions += [(n, axis, points[n]) for n in tips.tolist() for axis in (0, 1)]
    for n, axis, junction in junctions:
        if axis and is_letter[owner[n]]:  # From the side, a link would read as another stroke.
            continue
        for heading in STEPS.values():
            if not heading[axis]:  # Headings are in rows and columns, and points in x and y.
                continue
            passed = np.floor(junction[::-1] + np.outer([0.5, 1.5, 2.5, 3.5], heading)).astype(int)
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
                and len(cells.query(path, "dwithin", 1 - 1e-6)) == 1
            ):
                number = int(np.ravel_multi_index(cell, inside.shape))
                # A letter is best entered by a tip, and an outline's tips are best left alone.
                slant += (n in tips) != is_letter[owner[n]]
                yield _Link(number, int(owner[n]), int(n - first[n]), path, slant)
