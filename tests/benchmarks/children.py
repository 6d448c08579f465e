"""Children's mazes in many figures: the narrowest passage, and the worst miss of the level."""

import numpy as np
import shapely

import labyrinth
from labyrinth.jobs.request import to_draw

FIGURES = (
    "otter horse cow cat dog hippo frog fish dove dragon crow spider worm shrimp elephant rabbit "
    "dinosaur t-rex giraffe flamingo snake octopus crab butterfly camel bicycle rocket star tree"
)


def narrowest(design):
    """The widest crayon, in mm, that passes along every passage and through both gaps."""
    maze, pitch = design.body, to_draw(design, {}, None, ".pdf").layout.pitch_of(design)
    walls = maze.draw("line", 0.1).lines[0].segments[:, :4].reshape(-1, 2, 2)
    ways = [np.array([one, other]) for one, others in maze.graph().items() for other in others]
    lines = [shapely.LineString(maze.centres_of(it)) for it in ways]
    lines += [shapely.Point(end.x, end.y) for end in design.frame("line").ends]
    return pitch * (2 * shapely.distance(shapely.multilinestrings(walls), lines).min() - 0.1)


def measure():
    made = [
        labyrinth.maze(mask=name, difficulty="child", icons="dog,bone", paper=paper, seed=paper)
        for name in FIGURES.split()
        for paper in ("a4", "letter")
    ]
    yield (
        "10 mm, against a child's narrowest passage in 29 figures",
        10,
        min(map(narrowest, made)),
        1,
    )
    misses = [abs(it.solve().figures["challenge"] / 50 - 1) for it in made]
    yield "Their worst miss of the level's challenge", max(misses), 0.15, 1
