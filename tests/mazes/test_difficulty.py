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
        maze = labyrinth.maze((13, 11), cells=cells, algorithm=algorithm, seed="a").body
        figures = maze.solve().figures
        assert (figures["straying"], figures["challenge"]) == felt(maze)


@pytest.mark.parametrize(
    "shape",
    [
        *({"cells": cells} for cells in ("square", "hex", "triangle", "polar")),
        {"mask": "star"},
        {"mask": "horse", "contour": True},
    ],
    ids=str,
)
def test_each_level_is_its_challenge_with_wrong_turns_all_along_the_route(shape):
    for seed in range(1 if "mask" in shape else 3):
        for level, wanted in {"child": 50, "easy": 130, "medium": 350, "hard": 900}.items():
            maze = labyrinth.maze(difficulty=level, seed=seed, **shape).body
            graph, (straying, challenge) = nx.Graph(maze.graph()), felt(maze)
            assert nx.is_tree(graph)
            assert challenge == pytest.approx(wanted, rel=0.15)
            assert level == "child" or straying >= 0.1
            route = nx.shortest_path(graph, *maze.end_cells())
            forks = [n for n, cell in enumerate(route) if graph.degree[cell] > 2]
            assert np.diff([0, *forks, len(route) - 1]).max() <= max(8, len(route) / 3)


@pytest.mark.parametrize(
    ("level", "challenge", "mask"), [("child", 50, "heart"), ("easy", 130, "otter")]
)
def test_a_maze_that_misses_its_level_is_made_again(level, challenge, mask):
    for seed in range(5):
        maze = labyrinth.maze(difficulty=level, cells="triangle", mask=mask, seed=seed)
        assert maze.solve().figures["challenge"] == pytest.approx(challenge, rel=0.15)


def test_a_woven_maze_meets_its_level_and_keeps_its_crossings():
    for seed in range(4):
        maze = labyrinth.maze(difficulty="medium", weave=0.7, seed=seed).body
        assert nx.is_tree(nx.Graph(maze.graph()))
        assert maze.solve().crossings()
        assert maze.solve().figures["challenge"] == pytest.approx(350, rel=0.15)


@pytest.mark.parametrize("cells", ["square", "hex", "triangle", "polar"])
def test_the_default_maze_is_steady(cells):
    moves = [labyrinth.maze(cells=cells, seed=seed).solve().figures["moves"] for seed in range(24)]
    assert max(moves) <= 1.5 * min(moves)


def test_a_grid_that_cannot_hold_the_level_says_so(cli):
    assert "too small" in cli.run("maze --size 8x8 --difficulty expert -o m.svg")[1]


def test_ends_are_apart():
    for seed in range(25):
        maze = labyrinth.maze((16, 20), difficulty="hard", seed=seed).body
        assert math.dist(*maze.end_cells()) >= math.hypot(16, 20) / 4
        maze = labyrinth.maze((9, 9), ends="border", seed=seed).body
        assert math.dist(*maze.end_cells()) >= 3
