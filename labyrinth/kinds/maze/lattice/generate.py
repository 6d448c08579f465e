"""Making a maze on a lattice, and placing its ends."""

from dataclasses import replace
from functools import partial

import numpy as np

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices
from labyrinth.geometry.lattice import Lattice, xy
from labyrinth.kinds.maze import steering
from labyrinth.kinds.maze.carving import check_walk
from labyrinth.kinds.maze.ends import NO_PLACE
from labyrinth.kinds.maze.lattice import carving, doors, ground
from labyrinth.kinds.maze.lattice.design import LatticeMaze, cell_at
from labyrinth.kinds.maze.options import MazeOptions
from labyrinth.kinds.maze.passages import Passages
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.options import GridOptions


def draft(choices: Choices, plot: Plot) -> Draft:
    options, difficulty = choices.of(MazeOptions), choices.of(GridOptions).difficulty
    for name in sorted(choices.flags & {"size", "mask"}) if options.rings else ():
        raise LabyrinthError(f"--rings and --{name} both set the maze's extent. Give one.")
    is_counted = "size" in choices.flags
    if is_counted and options.cells == "polar" and not plot.holds and len({*plot.inside.shape}) > 1:
        notes.note("A polar maze is round, so it fills the shorter side of --size.")
    plan = ground.plan_for(options.cells, options.rings, plot, is_counted)
    lattice = ground.lattice_on(plot, plan)
    check_walk(options.algorithm, max(plan.room))
    border = doors.doors(lattice)
    # A door may lie a unit above its cell's centre.
    allowed = plot.may_end(xy(lattice.centres - 1j)) if plot.may_end else lattice.kept
    start, goal = _ends(lattice, border, allowed, plot, options)
    blank = LatticeMaze(lattice, lattice.beyond >= 0, start, goal)
    first, last = blank.end_cells()
    if plot.may_end or plot.gates:
        options = options if options.ends == "farthest" else _fixed(options, first, last)
    elif lattice.is_round and not (options.ends or options.goal or options.start == last):
        options = replace(options, goal=last)
    carve, cells = (
        partial(_carve, blank, lattice.cell[border], allowed),
        np.count_nonzero(lattice.kept),
    )
    return Draft(blank, lambda seed: steering.made(carve, options, seed, difficulty, int(cells)))


def _fixed(options: MazeOptions, start: tuple[int, int], goal: tuple[int, int]) -> MazeOptions:
    return replace(options, start=start, goal=goal, ends=None)


def _ends(
    lattice: Lattice, border: Array, allowed: Array, plot: Plot, options: MazeOptions
) -> tuple[int, int]:
    """Those given, or at the gates; or else at the top, and at the bottom or the centre."""
    places, cells = lattice.doors(border), lattice.cell[border]
    usable = plot.may_end(xy(places)) if plot.may_end else np.ones(len(cells), bool)
    gates = [abs(places - complex(*gate)) for gate in plot.gates]
    offsets = (places - lattice.middle).round(4)
    to_top = offsets.imag + (-1e-6 * offsets.real if lattice.is_round else 0.9 * offsets.real)
    # A wall leaves room for a word above and below the maze, but not beside it.
    aside = 1e6 * (abs(lattice.normals(border).imag) < 0.7) if plot.may_end else 0

    def cheapest(costs: Array, taken: int | None) -> int:
        if not (free := usable & (cells != taken)).any():
            raise LabyrinthError(NO_PLACE)
        return int(cells[free][costs[free].argmin()])

    start, goal = (
        None if cell is None else cell_at(lattice, cell, name)
        for name, cell in (("start", options.start), ("goal", options.goal))
    )
    if start is None:
        start = cheapest(gates[0] if gates else to_top + aside, goal)
    if goal is None and lattice.is_round and not options.ends and len(gates) < 2:
        middle = np.where(lattice.kept, abs(lattice.centres - lattice.middle), np.inf).argmin()
        if not allowed[middle]:
            notes.note("No end may stand at the centre of this site, so the goal is on the rim.")
        goal = int(middle) if allowed[middle] and middle != start else None
    if goal is None:
        away = -abs(places - lattice.centres[start]).round(4)
        goal = cheapest(gates[1] if gates[1:] else away + aside, start)
    return start, goal


def _carve(
    blank: LatticeMaze,
    border: Array,
    on_site: Array,
    options: MazeOptions,
    state: Array,
    apart: float,
) -> LatticeMaze:
    lattice, start, goal = blank.lattice, blank.start, blank.goal
    # With a second door, the goal would cut off all that lies behind it.
    is_court = lattice.is_round and options.goal == (0, 0)
    court = lattice.keeping(lattice.kept & (lattice.row > 0)) if is_court else lattice
    is_court = is_court and court.pieces().max() == court.kept.argmax()
    opened = carving.perfect(court if is_court else lattice, str(options.algorithm), state)
    if is_court:
        order = Passages(lattice, opened).spread(start)[0]
        door = np.flatnonzero(
            lattice.beyond[: lattice.first[1]] == order[lattice.row[order] == 1][-1]
        )
        opened[door] = opened[lattice.twin[door]] = True
    if options.braid:
        opened = carving.braided(lattice, opened, options.braid, state)
    if options.ends in ("border", "farthest"):
        allowed = np.full(len(lattice.kept), options.ends == "farthest")
        allowed[border] = True
        farthest = partial(_farthest, Passages(lattice, opened), allowed & on_site)
        if options.goal:
            start = farthest(goal, apart)
        else:
            start = start if options.start else farthest(start, 0)
            goal = farthest(start, apart * (options.ends == "border"))
            start, goal = (start, goal) if options.start else sorted((start, goal))
    return replace(blank, opened=opened, start=start, goal=goal)


def _farthest(passages: Passages, allowed: Array, cell: int, apart: float) -> int:
    order, centres = passages.spread(cell)[0][1:], passages.mesh.centres
    merit = 2 * allowed[order] + (abs(centres[order] - centres[cell]) >= apart)
    return int(order[merit == merit.max()][-1])
