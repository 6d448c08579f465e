import json
import math
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from scipy import ndimage, stats
from scipy.sparse.csgraph import connected_components

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices
from labyrinth.base.rng import new_state
from labyrinth.kinds.maze import carving
from labyrinth.kinds.maze.generate import size_for
from labyrinth.kinds.maze.grid import CROSSING, EAST, SOUTH
from labyrinth.kinds.maze.options import ALGORITHMS, MazeOptions
from labyrinth.kinds.maze.solvers import find_route
from tests.mazes.reference import make, passages, ring, sparse_graph

every_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)


def ragged_mask(seed):
    labels, _ = ndimage.label(np.random.default_rng(seed).random((9, 12)) < 0.7)
    return labels == 1 + np.bincount(labels.ravel())[1:].argmax()


def dead_ends(maze):
    return maze.solve().figures["dead_ends"]


@every_algorithm
@pytest.mark.parametrize("weave", [0, 1])
def test_every_maze_is_a_spanning_tree(algorithm, weave):
    rectangles = [np.ones(shape, bool) for shape in ((2, 9), (9, 2), (3, 7), (12, 12))]
    for seed, inside in enumerate([*rectangles, ring(), *map(ragged_mask, range(12))]):
        grid = make(inside, str(seed), algorithm=algorithm, weave=weave).grid
        assert np.array_equal(grid.inside, inside)
        assert nx.is_tree(passages(grid))


@every_algorithm
def test_tiny_mazes_have_an_entrance_an_exit_and_a_route(algorithm):
    for shape in ((1, 1), (1, 5), (5, 1), (2, 2)):
        # Equal mazes need checking only once.
        for maze in {make(shape, str(seed), algorithm=algorithm) for seed in range(200)}:
            lines = maze.to_text().splitlines()
            assert lines[0].count(" ") == lines[-1].count(" ") == 1
            assert maze.solve().figures["moves"] == sum(shape) - 2


@every_algorithm
def test_long_and_large_mazes_need_no_recursion(algorithm):
    assert len(find_route(make((1, 5000), algorithm=algorithm).grid)) == 5000
    graph = sparse_graph(make((1000, 1000), algorithm=algorithm).grid)
    assert graph.nnz == 2 * (1000**2 - 1)
    assert connected_components(graph)[0] == 1


@every_algorithm
def test_a_kernel_can_pause_after_any_passage(algorithm, monkeypatch):
    monkeypatch.setattr(carving, "BATCH", 1)
    assert nx.is_tree(passages(make(ring(), algorithm=algorithm, weave=0.5).grid))


@pytest.mark.parametrize("algorithm", ["wilson", "aldous-broder"])
def test_random_walks_are_uniform_over_the_192_trees(algorithm):
    inside, state = np.ones((3, 3), bool), new_state("uniform", "test")
    counts = Counter(carving.perfect(inside, algorithm, state).tobytes() for _ in range(192 * 60))
    assert len(counts) == 192
    assert stats.chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("side", [100, 1000])
def test_kruskal_is_no_comb(side):
    assert dead_ends(make((side, side), algorithm="kruskal")) / side**2 == pytest.approx(
        0.307, abs=0.01
    )


def test_algorithms_have_their_own_textures():
    share = {name: dead_ends(make((100, 100), algorithm=name)) / 1e4 for name in ALGORITHMS}
    known = {"backtracker": 0.1, "hunt-and-kill": 0.1, "prim": 0.36, "wilson": 0.29}
    assert {name: share[name] for name in known} == pytest.approx(known, abs=0.015)
    assert share["backtracker"] < share["growing-tree"] < share["prim"]


def test_one_seed_gives_the_same_bytes_in_another_process():
    settings = {"weave": 0.5, "braid": 0.2, "ends": "farthest"}
    code = (
        "import json, numpy; from labyrinth.kinds.maze.generate import *;"
        f"maze = draft(Choices({settings}), Plot(numpy.ones((9, 11), bool))).finish('test');"
        "print(json.dumps(maze.fields()))"
    )
    there = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert there.strip() == json.dumps(make((9, 11), **settings).fields())
    assert make((9, 11), "other", **settings) != make((9, 11), **settings)


def test_seeding_leaves_global_generators_alone():
    before = random.getstate(), repr(np.random.get_state())
    make((9, 9), difficulty=2, weave=0.5, braid=0.5)
    assert (random.getstate(), repr(np.random.get_state())) == before


def test_threads_do_not_disturb_each_other():
    def one(seed):
        return make((30, 30), seed, difficulty=3).identity()

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(one, "abcd")) == list(map(one, "abcd"))


@pytest.mark.parametrize("share", [0.25, 0.5, 1])
def test_braiding_removes_its_share_of_dead_ends(share):
    plain, braided = make((80, 80), algorithm="prim"), make((80, 80), algorithm="prim", braid=share)
    assert dead_ends(braided) / dead_ends(plain) == pytest.approx(1 - share, abs=0.002)
    assert not (plain.grid.openings & ~braided.grid.openings).any()


def test_weaving_grows_with_its_share_and_spares_the_ends():
    few, many = (make((40, 40), weave=share).grid.openings & CROSSING for share in (0.2, 1))
    assert 0 < 2 * np.count_nonzero(few) < np.count_nonzero(many)
    for seed in range(30):
        grid = make((5, 5), str(seed), weave=1, braid=1, start=(2, 2), goal=(1, 1)).grid
        assert nx.is_connected(passages(grid))


@every_algorithm
def test_a_unicursal_labyrinth_is_one_path_through_every_cell(algorithm):
    for shape in ((2, 2), (2, 8), (6, 10), ring()):
        maze = make(shape, algorithm=algorithm, unicursal=True)
        assert maze.grid.openings.shape == getattr(shape, "shape", shape)
        assert maze.solve().figures["moves"] == maze.grid.inside.sum() - 1
        assert maze.solve().figures["decisions"] == 0


@pytest.mark.parametrize("weave", [0, 1])
def test_farthest_ends_span_the_diameter(weave):
    for seed in "abcde":
        maze = make(ring(12), seed, ends="farthest", weave=weave)
        assert maze.solve().figures["moves"] == nx.diameter(passages(maze.grid))


def test_border_ends_are_the_farthest_pair_on_the_outer_wall_unless_their_labels_would_meet():
    border = [(row, col) for row, col in np.ndindex(7, 9) if row in (0, 6) or col in (0, 8)]
    for seed in "abcdefgh":
        maze = make((7, 9), seed, ends="border")
        apart = dict(nx.shortest_path_length(passages(maze.grid)))
        longest = max(apart[a][b] for a in border for b in border)
        gaps = [math.dist(a, b) for a in border for b in border if apart[a][b] == longest]
        assert maze.solve().figures["moves"] == longest or min(gaps) < 3
        assert "S" not in maze.to_text()


@pytest.mark.parametrize("ends", [None, "corners", "border", "farthest"])
@pytest.mark.parametrize("cell", [(0, 0), (2, 3), (4, 5)])
def test_one_chosen_end_is_kept_and_the_other_differs(ends, cell):
    from_start, to_goal = (make((5, 6), ends=ends, **{end: cell}).grid for end in ("start", "goal"))
    assert from_start.start == cell != from_start.goals[0]
    assert to_goal.goals[0] == cell != to_goal.start


def test_difficulty_steers_the_challenge_at_one_size():
    for seed in "abc":
        felt = [make((22, 30), seed, level / 2).solve().figures["challenge"] for level in range(8)]
        assert felt == sorted(felt)
        assert felt[-1] > 10 * felt[0]


def test_difficulty_keeps_what_the_user_chose():
    maze = make((12, 12), difficulty=1, algorithm="prim", ends="corners")
    assert maze.settings == {"algorithm": "prim", "ends": "corners", "difficulty": 1}
    assert maze.end_cells() == ((0, 0), (11, 11))
    assert dead_ends(maze) > 1.5 * dead_ends(make((12, 12), difficulty=1))


def test_a_named_algorithm_with_no_level_is_left_pure():
    grid = make((12, 12), algorithm="binary-tree").grid
    assert (grid.openings[0, :-1] & EAST).all()
    assert (grid.openings[:-1, -1] & SOUTH).all()


def test_sizes_rise_with_difficulty():
    sizes = [size_for(level / 10) for level in range(41)]
    assert (sizes[0], sizes[-1]) == ((6, 8), (50, 64))
    assert (np.diff(sizes, axis=0) >= 0).all()
    assert size_for(4, aspect=2) == (80, 40)


@pytest.mark.parametrize(
    ("shape", "options", "message"),
    [
        (np.hstack([ring(), np.zeros((16, 1), bool), ring()]), {}, "separate pieces"),
        (np.zeros((4, 4), bool), {}, "no room"),
        ((5, 8), {"unicursal": True}, "--size 8x6"),
        ((4, 4), {"start": (1, 1), "goal": (1, 1)}, "same cell"),
        ((4, 4), {"start": (-1, 2), "weave": 1}, "start -1,2 is outside"),
        (ring(), {"goal": (8, 8)}, "goal 8,8 is on a wall"),
        ((2, 100_000), {"algorithm": "aldous-broder"}, "too long"),
        ((4, 4), {"difficulty": "5"}, "'5' is unknown"),
    ],
)
def test_impossible_orders_are_refused(shape, options, message):
    with pytest.raises(LabyrinthError, match=message):
        make(shape, **options)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--unicursal --braid 0.5", "--unicursal and --braid do not go together"),
        ("--unicursal --start 0,0", "--unicursal and --start do not go together"),
        ("--ends farthest --start 0,0 --goal 1,1", "nothing to place"),
    ],
)
def test_options_that_contradict_each_other_are_refused(cli, flags, message):
    assert message in cli.refuses(f"maze --size 4x4 {flags}")


def test_options_are_parsed_and_cheap_to_import():
    assert Choices({"algorithm": "Recursive division"}).of(MazeOptions).algorithm == "division"
    code = (
        "import sys, labyrinth.kinds.maze.options; assert 'numpy' not in sys.modules;"
        "import labyrinth.kinds.maze.grid; assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
