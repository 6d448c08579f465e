"""From options to a maze that holds a picture: one that its route fills, or one seen from above."""

from dataclasses import replace

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.rng import new_state
from labyrinth.kinds.maze import reveal
from labyrinth.kinds.maze.design import Maze
from labyrinth.kinds.maze.options import MazeOptions
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.picture import Picture

_LEAST_THICKNESS = {"reveal": 3.0, "aerial": 2.0}  # cells
_WINDING = ("backtracker", "hunt-and-kill")  # Their corridors are as long as the route's.


def picture_of(options: MazeOptions) -> Picture:
    name = "aerial" if options.reveal is None else "reveal"
    return Picture(name, getattr(options, name), _LEAST_THICKNESS[name])


def draft(options: MazeOptions, plot: Plot, blank: Maze) -> Draft:
    """`blank` has the maze's cells and its ends."""
    picture, algorithm, grid = picture_of(options), options.algorithm or _WINDING[0], blank.grid
    settings = {"algorithm": algorithm, picture.option: True}
    if picture.option == "aerial":
        if not plot.walked:
            raise LabyrinthError("--aerial cuts a figure into a field. Add --preset field.")
        from labyrinth.kinds.maze.aerial import generate as aerial

        return aerial.draft(picture, plot, blank.changed(settings=settings))
    cover = picture.cover(grid.inside)
    if algorithm not in _WINDING:
        notes.warn(
            f"{algorithm} makes more dead ends than the picture has room for, so it may show "
            "before it is solved. Leave out --algorithm."
        )

    def finish(seed: str) -> Maze:
        ends, state = (grid.start, grid.goals[0]), new_state(seed, "maze")
        openings = reveal.carve(grid.inside, picture, cover, ends, algorithm, state)
        return Maze(replace(grid, openings=openings), None, seed, settings)

    return Draft(blank.changed(settings=settings), finish)
