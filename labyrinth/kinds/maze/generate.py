"""From options and a plot to a maze of any shape.

First comes a blank: the floor with every passage open, and its ends. A seed then carves it.
"""

import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, Size
from labyrinth.base.rng import new_state
from labyrinth.geometry.tilings import planned
from labyrinth.kinds.maze import carving, ends, ground, steering
from labyrinth.kinds.maze.design import Maze, WalledFloor
from labyrinth.kinds.maze.grid import Grid, all_open
from labyrinth.kinds.maze.lattices import LatticeFloor
from labyrinth.kinds.maze.network import Network
from labyrinth.kinds.maze.options import MazeOptions
from labyrinth.kinds.maze.squares import SquareFloor
from labyrinth.model.body import Body
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.options import LEVELS, GridOptions

if TYPE_CHECKING:
    from labyrinth.model.picture import Picture

CHALLENGES = 50, 130, 350, 900, 2400  # at each level
_HARDEST = len(LEVELS) - 1
_CHALLENGE_A_MOVE = 3.5  # as in a winding maze left to itself
_LEAST_A_MOVE, _MOST_A_CELL = 1.7, 2.0  # the challenge that a shortest way and a grid allow
_NEAR_ENOUGH = 0.15
_MOST_STEADIED = 100_000  # cells. Nobody solves a larger maze by hand.
_USUAL_ROUTE = 0.82  # A backtracker's route has about this power of its cells.
_BRAIDINGS = 12
_REACHES = 0.85, 0.7, 0.55  # A maze that misses is made again; if too hard, with a nearer goal.
_ROOM_FOR_LABELS = 3  # cells
_SETTINGS = ("algorithm", "braid", "weave", "unicursal", "ends")
_CELLS_WHEN_EASIEST, _CELLS_WHEN_HARDEST = 6 * 8, 50 * 64
# A lattice needs this much more room each way, for a maze of as many cells as on squares.
_ROOM_FOR_CELLS = {"hex": 1.2, "triangle": 1.25, "polar": 1.35}
_ROOM_FOR_A_MASK = 1.25  # A figure fills only part of its grid, and a level needs its cells.
_LEAST_THICKNESS = 3.0  # cells, of a picture that the route fills
_WINDING = ("backtracker", "hunt-and-kill")  # Their corridors are as long as the route's.
_NO_ROOM = "The mask leaves no room for a maze. Use a larger --size."


def draft(choices: Choices, plot: Plot) -> Draft[Body]:
    options, grid = choices.of(MazeOptions), choices.of(GridOptions)
    if len(plot.gates) > 2:
        notes.warn("a maze has one Start and one Finish, so only the first two gates count.")
    if plot.may_end and options.ends == "border":
        choices.idle("ends", "here, where the site decides on the ends")
    options = replace(options, contour=plot.outline is not None)
    level, is_counted = grid.difficulty, "size" in choices.flags
    floor = _squares(plot) if options.cells == "square" else _lattice(options, plot, is_counted)
    floor, options = _with_ends(floor, options, plot, level)
    outline = None
    if options.contour and not grid.flow:  # A flowing rim follows the outline by itself.
        from labyrinth.kinds.maze import contour

        contour.check_size(plot.inside.size)
        outline = contour.recorded(plot.outline, floor.network, floor.nodes(), floor.size)
    if options.has_picture:
        return _with_picture(floor, outline, options, plot)
    settings = {name: value for name in _SETTINGS if (value := getattr(options, name))}
    settings |= {} if level is None else {"difficulty": float(level)}

    def finish(seed: str) -> Maze:
        state = new_state(seed, "maze")
        if options.unicursal:
            made = _unicursal(floor, plot, options.algorithm or _WINDING[0], state)
        else:
            made = _made(floor, plot, options, level, state)
        if options.weave and not len(made.crossed()):
            choices.idle("weave", "in a maze with no room for a crossing")
        return Maze(made, settings, outline)

    return Draft(Maze(floor, outline=outline), finish)


def sized(choices: Choices, size: Size, keeps_shape: bool) -> Size:
    """A grid that no flag gave, grown to hold the picture, the rings or the larger cells."""
    options = choices.of(MazeOptions)
    if options.aerial:
        from labyrinth.kinds.maze import aerial_figures

        size = aerial_figures.size_for(options.aerial, size, keeps_shape)
    elif options.reveal:
        size = _picture(options).size(size, keeps_shape)
    if options.has_picture and not options.rings:
        if options.cells != "polar":
            return size
        across = math.ceil(math.hypot(*size))  # of a disc that holds the picture's box
        size, growth = (size, across / min(size)) if keeps_shape else ((across, across), 1.0)
    elif options.rings:
        room = planned(options.cells, ground.PITCHES[options.cells], rings=options.rings).room
        growth = max(room[0] / size[0], room[1] / size[1])
    elif said := choices.values.keys() & {"difficulty", "mask"}:
        growth = _ROOM_FOR_CELLS.get(options.cells, 1) * (_ROOM_FOR_A_MASK if len(said) > 1 else 1)
    else:
        return size
    return math.ceil(size[0] * growth), math.ceil(size[1] * growth)


def size_for(difficulty: float, aspect: float = 0.78) -> Size:
    """Columns and rows for a difficulty. Both are even, as a unicursal labyrinth needs."""
    growth = (_CELLS_WHEN_HARDEST / _CELLS_WHEN_EASIEST) ** (difficulty / _HARDEST)
    rows = math.sqrt(_CELLS_WHEN_EASIEST * growth / aspect)
    return 2 * max(1, round(rows * aspect / 2)), 2 * max(1, round(rows / 2))


def _squares(plot: Plot) -> WalledFloor:
    cols = plot.inside.shape[1]
    if not plot.inside.any():
        raise LabyrinthError(_NO_ROOM)
    start, goal = (divmod(node, cols) for node in ends.in_corners(plot.inside, None, None))
    return SquareFloor(Grid(all_open(plot.inside), start, (goal,)))


def _lattice(options: MazeOptions, plot: Plot, is_counted: bool) -> WalledFloor:
    """With `is_counted`, the plot's size is in cells and not in grid units."""
    if is_counted and options.cells == "polar" and not plot.holds and len({*plot.inside.shape}) > 1:
        notes.note("A polar maze is round, so it fills the shorter side of --size.")
    plan = ground.plan_for(options.cells, options.rings, plot, is_counted)
    lattice = ground.lattice_on(plot, plan)
    carving.check_walk(options.algorithm, max(plan.room))
    return LatticeFloor(lattice, lattice.beyond >= 0, start=0, goal=0)


def _with_ends(
    floor: WalledFloor, options: MazeOptions, plot: Plot, level: float | None
) -> tuple[WalledFloor, MazeOptions]:
    """The floor with its ends, and options that name those of them which carving must not move."""
    start = floor.end_at(options.start, "start") if options.start else None
    goal = floor.end_at(options.goal, "goal") if options.goal else None
    is_on_site = bool(plot.may_end or plot.gates or (options.contour and not options.ends))
    is_round, centre = floor.cells == "polar", None
    if is_round and not (options.ends or options.contour):
        nodes = floor.nodes()
        centre = int(nodes[abs(floor.network.places(nodes) - complex(*floor.size) / 2).argmin()])
    if floor.cells == "square" and not is_on_site:
        placed = ends.in_corners(plot.inside, start, goal)
    else:
        reach = math.inf if level is None else _challenge(level) / _LEAST_A_MOVE
        border = floor.border()
        placed = ends.on_border(floor.network, border, plot, start, goal, is_round, centre, reach)
    floor = floor if placed == floor.ends else floor.with_ends(placed)
    first, last = Maze(floor).end_cells()
    if is_on_site and not (options.unicursal or options.ends == "farthest"):
        return floor, replace(options, start=first, goal=last, ends=None)
    return floor, options if centre is None else replace(options, goal=last)


def _made(
    blank: WalledFloor, plot: Plot, options: MazeOptions, level: float | None, state: Array
) -> WalledFloor:
    """Carve the blank, steer it to its level or to a steady length, and braid it."""
    if blank.cells == "square" and not np.array_equal(_largest_piece(plot.inside), plot.inside):
        raise LabyrinthError("The mask falls into separate pieces. Join them, or keep only one.")
    carve = partial(
        blank.carved, replace(options, algorithm=options.algorithm or _WINDING[0]), state
    )
    floor = carve()
    is_free = level is None and not options.algorithm and options.ends in (None, "corners")
    terrain = plot.terrain(Maze(blank).frame("chords")) if plot.walked else None
    if terrain and (is_free or options.route_length):
        from labyrinth.kinds.maze import tour

        floor = _with_far_ends(floor, plot, options)
        paths = tour.Passages(floor, floor.network, _changeable(floor, blank))
        floor = floor.with_exits(tour.toured(paths, terrain, options.route_length, state).exits)
        if options.braid:
            braided = floor.braided(options.braid, state).network
            return floor.with_exits(tour.without_short_cuts(braided, floor).exits)
        return floor
    if level is None:
        if is_free and plot.inside.size <= _MOST_STEADIED:
            floor = _steered(floor, blank, None, state)
        floor = floor.braided(options.braid, state) if options.braid else floor
        return _with_far_ends(floor, plot, options)
    challenge = _challenge(level)

    def miss(floor: WalledFloor) -> float:
        return Maze(floor).measures.challenge / challenge - 1

    def steered(floor: WalledFloor, reach: float) -> WalledFloor:
        if not (options.ends or options.goal):
            floor = _with_goal_in_reach(floor, blank, reach * challenge / _LEAST_A_MOVE)
        return _steered(_with_far_ends(floor, plot, options), blank, challenge, state)

    floor = steered(floor, 1)
    for reach in _REACHES if plot.inside.size <= _MOST_STEADIED else ():
        if abs(missed := miss(floor)) > _NEAR_ENOUGH:
            again = steered(carve(), reach if missed > 0 else 1)
            floor = min(floor, again, key=lambda floor: abs(miss(floor)))
    if options.braid:
        tried = (floor.braided(options.braid, state) for _ in range(_BRAIDINGS))
        return min(tried, key=lambda floor: abs(miss(floor)))
    if abs(missed := miss(floor)) > _NEAR_ENOUGH:
        notes.note(
            f"This level is a challenge of {challenge:,.0f}, and this grid is too "
            f"{'large' if missed > 0 else 'small'} for that. The maze comes as near as it can."
        )
    return floor


def _challenge(level: float) -> float:
    return math.exp(np.interp(level, range(len(LEVELS)), np.log(CHALLENGES)))


def _steered(
    floor: WalledFloor, blank: WalledFloor, challenge: float | None, state: Array
) -> WalledFloor:
    """To a challenge, or as near as the cells allow. With none, to a route of the usual length."""
    shortest, cells = (
        blank.network.shortest_route(floor.ends[0], floor.ends[1:]),
        len(blank.nodes()),
    )
    if shortest is None or len(shortest) in (1, cells):
        return floor
    if challenge is None:
        target = steering.Target(max(cells**_USUAL_ROUTE, float(len(shortest))))
    else:
        challenge = max(min(challenge, _MOST_A_CELL * cells), _LEAST_A_MOVE * len(shortest))
        target = steering.Target(
            max(challenge / _CHALLENGE_A_MOVE, float(len(shortest))), challenge
        )
    return floor.with_exits(
        steering.steered(floor.network, _changeable(floor, blank), floor.ends, target, state)
    )


def _changeable(floor: WalledFloor, blank: WalledFloor) -> Network:
    """The blank's passages, but for those of the floor's crossings, which must stay as they are."""
    network, crossed = blank.network, floor.crossed()
    if not len(crossed):
        return network
    exits = network.keeping(np.asarray(~np.isin(network.steps(), crossed).any(axis=0))).exits
    return network._replace(exits=np.append(exits, 0 * exits))


def _with_goal_in_reach(floor: WalledFloor, blank: WalledFloor, moves: float) -> WalledFloor:
    """If even the shortest way is longer than this, move the goal up to halfway along the wall."""
    start, network = floor.ends[0], blank.network
    way = network.shortest_route(start, floor.ends[1:])
    if way is None or len(way) <= moves + 1:
        return floor
    order = network.by_distance(start)
    beyond = order[np.flatnonzero(order == way[max(int(moves), len(way) // 2) - 1])[0] :]
    return floor.with_ends((start, int(beyond[np.isin(beyond, floor.border().nodes)][0])))


def _largest_piece(inside: Array) -> Array:
    if inside.all():
        return inside
    from labyrinth.geometry import rasters

    return rasters.largest_piece(inside)


def _with_far_ends(floor: WalledFloor, plot: Plot, options: MazeOptions) -> WalledFloor:
    """Move the ends that `--ends border` or `--ends farthest` is to place."""
    if options.ends not in ("border", "farthest"):
        return floor
    network, (start, goal) = floor.network, floor.ends
    nodes = floor.border().nodes if options.ends == "border" else floor.nodes()
    allowed, one = _allowed(floor, nodes, plot), goal if options.goal else start
    if not (options.start or options.goal):
        one = ends.farthest(network, start, allowed)  # In a tree, this ends a longest route.
    apart = min(_ROOM_FOR_LABELS, math.sqrt(plot.inside.size) / 2) * (options.ends == "border")
    other = ends.farthest(network, one, allowed, apart)
    is_start = options.start or (not options.goal and one < other)
    return floor.with_ends((one, other) if is_start else (other, one))


def _allowed(floor: WalledFloor, nodes: Array, plot: Plot) -> Array:
    """For each node, whether it is one of these and can be an end."""
    allowed = np.zeros(len(floor.network.exits), bool)
    allowed[nodes] = ends.on_site(floor.network, nodes, plot)
    allowed[floor.crossed()] = False
    if np.count_nonzero(allowed) < min(2, len(nodes)):
        raise LabyrinthError(ends.NO_PLACE)
    return allowed


def _unicursal(blank: WalledFloor, plot: Plot, algorithm: str, state: Array) -> WalledFloor:
    inside, (cols, rows) = plot.inside, blank.size
    if rows % 2 or cols % 2:
        raise LabyrinthError(
            "--unicursal splits every passage in two, so it needs an even size. "
            f"Use --size {cols + cols % 2}x{rows + rows % 2}."
        )
    blocks = inside[::2, ::2] & inside[::2, 1::2] & inside[1::2, ::2] & inside[1::2, 1::2]
    if not blocks.any():
        raise LabyrinthError(_NO_ROOM)
    allowed = _allowed(blank, blank.nodes(), plot).reshape(inside.shape) if plot.may_end else None
    tree = carving.perfect(_largest_piece(blocks), algorithm, state)
    path, start, goal = carving.split(tree, allowed)
    return SquareFloor(Grid(path, start, (goal,)))


def _picture(options: MazeOptions) -> "Picture":
    from labyrinth.model.picture import Picture

    least = _LEAST_THICKNESS * _ROOM_FOR_CELLS.get(options.cells, 1)
    return Picture("reveal", options.reveal, least)


def _with_picture(
    floor: WalledFloor, outline: str | None, options: MazeOptions, plot: Plot
) -> Draft[Body]:
    """A maze whose route fills a figure, or whose paths show one from the air."""
    algorithm, option = options.algorithm or _WINDING[0], "aerial" if options.aerial else "reveal"
    blank = Maze(floor, {"algorithm": algorithm, option: True}, outline)
    if options.aerial:
        from labyrinth.kinds.maze import aerial_paths

        return aerial_paths.draft(options, plot, blank)
    from labyrinth.kinds.maze import reveal

    picture = _picture(options)
    network, shares = floor.network, picture.cover(blank.frame("line").inside)
    cover, nodes = np.zeros(len(network.exits)), floor.nodes()
    cover[nodes] = reveal.shares_at(shares, network.places(nodes))
    if algorithm not in _WINDING:
        notes.warn(
            f"{algorithm} makes more dead ends than the picture has room for, so it may show "
            "before it is solved. Leave out --algorithm."
        )

    def finish(seed: str) -> Maze:
        state = new_state(seed, "maze")
        route = reveal.route_filling(network, floor.ends, cover, state)
        if route is None:
            raise picture.too_fine(floor.size, 1.5)
        ordinary = floor.carved(replace(options, algorithm=algorithm), state).network
        exits = reveal.exits_round(route, network, ordinary, state)
        return replace(blank, floor=floor.with_exits(exits))

    return Draft(blank, finish)
