import re

import networkx as nx
import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra

from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.automaton import integer_form
from labyrinth.kinds.maze.grid import CROSSING, EAST, NORTH, WEST, Grid
from labyrinth.kinds.maze.options import METHODS
from labyrinth.kinds.maze.solvers import find_route
from tests.mazes.reference import (
    assert_valid,
    from_squares,
    make,
    maze_of,
    passages,
    ring,
    scattered,
    sparse_graph,
    squares,
)

SHORTEST = ("bfs", "astar", "dead-end", "automaton")
every_method = pytest.mark.parametrize("method", METHODS)


def route_or_refusal(grid, method):
    try:
        return find_route(grid, method)
    except LabyrinthError as error:
        assert method == "wall"
        assert "--method bfs" in str(error)
        return find_route(grid)


@every_method
def test_routes_are_valid_and_agree_with_scipy(method):
    braided = [make(ring(), str(seed), braid=0.6, ends="farthest").grid for seed in range(10)]
    for grid in [*map(scattered, range(150)), *braided]:
        start = np.ravel_multi_index(grid.start, grid.openings.shape)
        distances = dijkstra(sparse_graph(grid), indices=start).reshape(grid.openings.shape)
        nearest, route = min(distances[goal] for goal in grid.goals), route_or_refusal(grid, method)
        assert (route is None) == np.isinf(nearest)
        if route is not None:
            assert_valid(grid, route)
            assert method not in SHORTEST or len(route) - 1 == nearest


@every_method
def test_every_method_finds_the_one_route_of_a_perfect_maze(method):
    for shape in ((1, 1), (1, 5000), (5000, 1), (40, 31)):
        grid = make(shape, algorithm="kruskal", ends="farthest").grid
        assert np.array_equal(find_route(grid, method), find_route(grid))


@every_method
@pytest.mark.parametrize("braid", [0, 0.7])
def test_routes_go_straight_on_at_crossings(method, braid):
    for seed in "abcdef":
        grid = make((12, 12), seed, weave=1, braid=braid).grid
        if method in ("dfs", "automaton"):
            with pytest.raises(LabyrinthError, match="--method bfs"):
                find_route(grid, method)
            continue
        route = route_or_refusal(grid, method) if braid else find_route(grid, method)
        assert_valid(grid, route)
        nearest = nx.shortest_path_length(passages(grid), grid.start, grid.goals[0])
        assert method not in SHORTEST or len(route) - 1 == nearest


@every_method
def test_a_goal_on_an_island_is_never_called_unreachable(method, shared):
    grid = squares((shared / "mazes/typed/island-goal.txt").read_text())
    assert_valid(grid, route_or_refusal(grid, method))


def test_wall_following_says_when_it_cannot_arrive():
    with pytest.raises(LabyrinthError, match="A route exists"):
        find_route(squares("S..\n.E.\n..."), "wall")


@every_method
def test_a_sealed_goal_has_no_route(method, shared):
    assert find_route(squares((shared / "mazes/typed/sealed.txt").read_text()), method) is None


@pytest.mark.parametrize(
    ("start", "message"),
    [((0, 0), "0,0 is on a wall"), ((99, 99), "99,99 is outside"), ((-1, 1), "-1,1 is outside")],
)
def test_a_bad_start_is_named(start, message):
    with pytest.raises(LabyrinthError, match=message):
        from_squares(np.eye(3, dtype=bool), start, ((0, 1),))


@pytest.mark.parametrize(
    "openings",
    [[[EAST, 0]], [[NORTH, 0]], [[EAST, WEST | EAST]], [[0, 16]], [[0, 256]], [[0.5]], [0], [[]]],
)
def test_a_grid_that_would_lead_a_kernel_astray_is_refused(openings):
    with pytest.raises(LabyrinthError):
        Grid(np.array(openings), (0, 0), ((0, 0),))


@every_method
def test_arrays_in_column_order_are_solved_alike(method):
    walls, start, goals = make((5, 8)).grid.blocks()
    grid = from_squares(walls.T, start[::-1], (goals[0][::-1],))
    assert_valid(grid, find_route(grid, method))


def test_the_integer_form_numbers_cells_and_survives_a_search():
    form = integer_form(squares("#####\n#S E#\n#####"))
    assert form.search().tolist() == [[1, 1], [1, 2], [1, 3]]
    assert form.matrix.tolist() == [[-2] * 5, [-2, 1, -1, 2, -2], [-2] * 5]
    assert form.coordinates == {1: (1, 1), 2: (1, 3)}
    assert integer_form(squares("S#\n E")).matrix.tolist() == [[1, -2], [2, 3]]


def test_the_graph_is_the_maze():
    grid = make(ring(), braid=0.3).grid
    assert nx.utils.graphs_equal(nx.Graph(maze_of(grid).graph()), passages(grid))
    edges = re.findall(r'"(\d+),(\d+)" -- "(\d+),(\d+)"', maze_of(grid).dot())
    pairs = [((int(a), int(b)), (int(c), int(d))) for a, b, c, d in edges]
    assert sorted(pairs) == sorted(tuple(sorted(edge)) for edge in passages(grid).edges)


def test_a_crossing_is_no_node_of_the_graph():
    grid = make((12, 12), weave=1).grid
    graph = nx.Graph(maze_of(grid).graph())
    assert nx.is_tree(graph)
    assert len(graph) == 144 - np.count_nonzero(grid.openings & CROSSING)
