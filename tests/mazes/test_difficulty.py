"""Difficulty as a person feels it."""

import math

import networkx as nx
import numpy as np
import pytest

import labyrinth


def felt(maze):
    """Straying and challenge as docs/mazes.md defines them, by networkx."""
    graph, (start, goal) = nx.Graph(maze.graph()), maze.end_cells()
    places = dict(zip(graph, maze.centres_of(np.array(list(graph))), strict=True))
    away = {cell: round(math.dist(place, places[goal]), 6) for cell, place in places.items()}
    route = nx.shortest_path(graph, start, goal)
    strays = sum(away[b] > away[a] for a, b in nx.utils.pairwise(route))
    graph.remove_edges_from(nx.utils.pairwise(route))
    tempting = 0
    for fork in route[:-1]:
        depths = nx.shortest_path_length(graph, fork)
        tempting += min((away[cell], depth) for cell, depth in depths.items())[1]
    return round(strays / (len(route) - 1), 3), len(route) - 1 + 3 * strays + 2 * tempting


@pytest.mark.parametrize("cells", ["square", "hex", "triangle", "polar"])
def test_challenge_counts_straying_and_wrong_turns_that_look_right(cells):
    for algorithm in ("prim", "backtracker", "wilson"):
        maze = labyrinth.maze((13, 11), cells=cells, algorithm=algorithm, seed="a")
        figures = maze.solve().figures
        assert (figures["straying"], figures["challenge"]) == felt(maze)


@pytest.mark.parametrize("cells", ["square", "hex", "polar"])
def test_levels_rise_and_none_past_the_first_is_a_staircase(cells):
    for seed in range(4):
        mazes = [
            labyrinth.maze(cells=cells, difficulty=it, seed=seed)
            for it in ("child", "easy", "medium", "hard")
        ]
        strayings, challenges = zip(*map(felt, mazes), strict=True)
        assert min(strayings[1:]) >= 0.1
        assert list(challenges) == sorted(challenges)


def test_ends_are_apart():
    for seed in range(25):
        maze = labyrinth.maze((16, 20), difficulty="hard", seed=seed)
        assert math.dist(*maze.end_cells()) >= math.hypot(16, 20) / 4
        assert math.dist(*labyrinth.maze((9, 9), ends="border", seed=seed).end_cells()) >= 3
