"""The registry of kinds. Each declares itself without numpy, so that help stays quick."""

from labyrinth.kinds.maze import MAZE
from labyrinth.kinds.spaghetti import SPAGHETTI
from labyrinth.kinds.walk import WALK

KINDS = {kind.name: kind for kind in (SPAGHETTI, MAZE, WALK)}
