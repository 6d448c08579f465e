"""Mazes on hexagons, triangles and rings."""

import json
import re
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import shapely

import labyrinth
from labyrinth.kinds.maze.options import ALGORITHMS, BY_ROWS
from tests.commands import ROOT, saved
from tests.mazes.pixels import Sheet

CELLS = ("hex", "triangle", "polar")
SAMPLES = ROOT / "tests/samples"
every_lattice = pytest.mark.parametrize("cells", CELLS)


def spelled(maze, route):
    """The answer as docs/mazes.md gives it, from rows and columns alone."""
    moves = []
    for (row, col), (to_row, to_col) in pairwise(route):
        down = {-1: "N", 0: "", 1: "S"}[to_row - row]
        if maze.cells == "hex":
            moves.append(down + "WE"[int(to_col + to_row % 2 / 2 > col + row % 2 / 2)])
        elif maze.cells == "triangle":
            moves.append(down or "WE"[int(to_col > col)])
        elif not down:
            moves.append("C" if (to_col - col) % (8 << row.bit_length() - 1) == 1 else "A")
        elif down == "N":
            moves.append("I")
        elif row == 0:
            moves.append(("C" * to_col if to_col < 4 else "A" * (8 - to_col)) + "O")
        else:
            moves.append("O" + "AC"[to_col % 2] * (to_row & row == 0))
    return "".join(moves)


@every_lattice
@pytest.mark.parametrize(
    "flags", ["--size 11x9", "--rings 4 --algorithm prim", "--mask heart --size 18x16"]
)
def test_the_pixels_show_a_perfect_maze_and_a_route_that_touches_no_ink(cli, cells, flags):
    sheet = Sheet(cli, f"--cells {cells} {flags}")
    gaps = sum(bool(end.dx or end.dy) for end in sheet.maze.frame("line").ends)
    assert (sheet.walls(), sheet.sealed_rooms()) == (gaps, 0)
    line = sheet.maze.solve().line()
    assert sheet.clearance(line) > 0.2
    assert np.hypot(*np.diff(line, axis=0).T).max() <= 0.25
    assert np.allclose(line[[0, -1]], [(end.x, end.y) for end in sheet.maze.frame("line").ends])


@every_lattice
def test_ribbons_leave_the_route_clear_and_chords_lie_under_it(cli, cells):
    sheet = Sheet(cli, f"--cells {cells} --rings 4 --ends corners --style ribbon")
    assert (sheet.walls(), sheet.sealed_rooms()) == (2, 0)
    assert sheet.clearance(sheet.maze.solve().line()) > 0.1
    sheet = Sheet(cli, f"--cells {cells} --rings 4 --ends corners --style chords")
    assert (sheet.walls(), sheet.sealed_rooms()) == (1, 0)
    assert sheet.ink[sheet.at(sheet.maze.solve().line())].all()


@every_lattice
@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name not in BY_ROWS])
def test_every_graph_algorithm_makes_a_tree_with_the_documented_answer(cells, algorithm):
    count = {"hex": 91, "triangle": 150, "polar": 105}[cells]
    for seed, ends in enumerate([None, "corners", "border", "farthest"]):
        design = labyrinth.maze(cells=cells, rings=5, algorithm=algorithm, seed=seed, ends=ends)
        maze = design.body
        graph = nx.Graph(maze.graph())
        assert nx.is_tree(graph)
        assert len(graph) == count
        route = nx.shortest_path(graph, *maze.end_cells())
        assert maze.solve().answer == spelled(maze, route)
        assert labyrinth.check(design, spelled(maze, route).join(maze.question.gates))
        assert ends != "farthest" or len(route) == nx.diameter(graph) + 1


def test_a_polar_maze_leads_to_its_centre_by_one_door():
    maze = labyrinth.maze(cells="polar", rings=4, algorithm="kruskal", seed="a").body
    assert (maze.end_cells(), len(maze.graph()[0, 0])) == (((4, 0), (0, 0)), 1)
    for seed in range(12):
        outwards = labyrinth.maze(cells="polar", rings=4, start="0,0", seed=seed).solve()
        assert outwards.answer == spelled(outwards.maze, outwards.route.tolist())


@every_lattice
def test_every_method_finds_a_route_among_loops(cells):
    plain, design = (
        labyrinth.maze((9, 9), cells=cells, braid=b, seed=1, ends="corners") for b in (0, 0.8)
    )
    maze = design.body
    assert maze.solve().figures["dead_ends"] < 0.6 * plain.solve().figures["dead_ends"]
    graph = nx.Graph(maze.graph())
    routes = nx.shortest_simple_paths(graph, *maze.end_cells())
    shortest, other = next(routes), next(routes)
    assert maze.solve().answer is None
    assert labyrinth.check(design, spelled(maze, other))
    assert not labyrinth.check(design, spelled(maze, other[:-1]))
    for method in ("bfs", "astar", "dead-end", "wall", "tremaux", "dfs"):
        route = list(map(tuple, labyrinth.solve(design, method=method).route.tolist()))
        assert nx.is_simple_path(graph, route)
        assert (route[0], route[-1]) == maze.end_cells()
        assert method in ("wall", "tremaux", "dfs") or len(route) == len(shortest)


@every_lattice
def test_masks_keep_their_holes_and_their_letters_are_joined(cli, cells):
    assert Sheet(cli, f"--cells {cells} --mask text:OB --size 44x24").sealed_rooms() == 3
    assert nx.is_tree(nx.Graph(labyrinth.load("m.json").graph()))


@every_lattice
def test_a_wall_has_no_ink_in_its_openings(cli, cells):
    report = cli(
        f"maze --cells {cells} --width 3m --height 2m --opening 1m 0m 0.8m 1.2m "
        "--reach 1.5m --pitch 10cm --seed a -o w.svg"
    )
    maze = labyrinth.load("w.json")
    points = maze.draw("line", 0.1).lines[0].segments[:, :4].reshape(-1, 2)
    x, y = (points * report["tile_mm"] + report["origin_mm"]).T
    assert (
        0 < shapely.distance(shapely.box(1000, 800, 1800, 2000), shapely.points(x, y)).min() < 300
    )
    assert maze.frame("line").ends[0].y * report["tile_mm"] + report["origin_mm"][1] > 500


@every_lattice
def test_a_field_keeps_its_walls_and_its_boundary(cli, cells):
    def at(x, y):
        return [x / 111_320, y / 110_574]

    shell, pond = (
        [(0, 0), (70, 0), (60, 50), (0, 60), (0, 0)],
        [(15, 15), (25, 15), (20, 25), (15, 15)],
    )
    land = {"type": "Polygon", "coordinates": [[at(*p) for p in ring] for ring in (shell, pond)]}
    Path("land.geojson").write_text(json.dumps(land))
    report = cli(
        f"maze --cells {cells} --preset field --boundary land.geojson --seed a -o f.geojson"
    )
    features = [
        it for it in saved("f.geojson")["features"] if it["properties"]["kind"] == "corridor"
    ]
    cut = shapely.union_all([shapely.geometry.shape(it["geometry"]) for it in features])
    cut = shapely.transform(cut, lambda points: points * [111_320, 110_574])
    assert cut.difference(shapely.Polygon(shell, [pond])).area < 0.1
    assert report["least_wall_mm"] >= 1500
    # Paths nearer than a wall's width would merge here, and close a loop.
    assert not cut.buffer(0.72).interiors


@pytest.mark.parametrize("suffix", ["pdf", "svg", "dxf", "html"])
def test_a_design_draws_again_as_it_was_made(cli, suffix):
    made = cli(f"maze --cells polar --rings 3 --seed a -o a.{suffix}")
    assert cli(f"render a.json -o b.{suffix}")["id"] == made["id"]
    assert saved("a.json")["version"] == 3
    if suffix == "svg":
        assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()
        assert re.search(r"a[\d.]+ [\d.]+ 0 0 [01] ", Path("a.svg").read_text())


@pytest.mark.parametrize("name", [*CELLS, "contour", "aerial"])
def test_stored_designs_open_whole(cli, name):
    path = SAMPLES / f"maze-{name}-v2.json"
    maze = labyrinth.load(path)
    assert f"{maze.id} {maze.solve().answer}" in (SAMPLES / "mazes-v2.txt").read_text().splitlines()
    labyrinth.save(maze, "again.json")
    again, stored = saved("again.json"), saved(path)
    assert stored.pop("settings").items() <= (again["settings"] | again["request"]).items()
    assert {name: again[name] for name in stored} == stored | {"version": 3}
    assert labyrinth.load("again.json") == maze


@pytest.mark.parametrize("name", [*CELLS, "contour", "aerial"])
def test_a_damaged_design_is_refused(tmp_path, name):
    fields = saved(SAMPLES / f"maze-{name}-v2.json")
    for field in fields.keys() & {
        "cells",
        "lattice",
        "passages",
        "goals",
        "outline",
        "curves",
        "links",
    }:
        value = fields[field]
        wrong = [7, "x", ["x"], [[99, 0, 0, 1]], [[99, 99]], {"rings": 10**9}, "POINT (1 1)"]
        if isinstance(value, dict):
            wrong += [value | {key: number} for key in value for number in (0, 1, 10**6, "3")]
        for bad in wrong:
            (tmp_path / "x.json").write_text(json.dumps(fields | {field: bad}))
            with pytest.raises(labyrinth.LabyrinthError, match="damaged"):
                labyrinth.load(tmp_path / "x.json")


@every_lattice
def test_keys_locks_and_hints_work(cli, cells):
    made = cli(f"maze --cells {cells} --rings 3 --seed a -o m.json")
    assert cli("key m.key.txt")["sha256"] == made["sha256"]
    cli("lock --text hello --design m.json -o m.lock --force")
    cli("unlock m.lock --answer m.key.txt -o prize.txt")
    assert Path("prize.txt").read_text() == "hello"
    maze = labyrinth.load("m.json").body
    route = maze.solve().route
    x, y = maze.centres_of(route[2:3])[0] - 0.5
    hint = cli(f"solve m.json --bookmark {y:.1f},{x:.1f},N -o hint.svg")
    assert (hint["moves_to_go"], hint["next_move"]) == (
        len(route) - 3,
        spelled(maze, route[2:4].tolist()),
    )
    assert cli("solve m.json --start {},{} -o m.dot".format(*route[2]))["moves"] == len(route) - 3
    assert Path("m.dot").read_text().count(" -- ") == len(maze.graph()) - 1


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("--rings 5", "--cells polar"),
        ("--cells hex --weave 0.5", "needs square cells"),
        ("--cells polar --unicursal", "needs square cells"),
        ("--cells hex --aerial heart --preset field", "needs square cells"),
        ("--cells triangle --algorithm eller", "Leave out --algorithm"),
        ("--cells hex -o x.txt", ".pdf"),
        ("--cells polar --rings 4 --size 9x9", "Leave out --size"),
        ("--cells polar --rings 4 --mask heart", "Leave out --mask"),
        ("--cells polar --rings 4 --start 1,9", "RING,CELL"),
        ("--cells hex --size 1x1", "larger --size"),
        ("--cells triangle --size 1x5", "two or more"),
        ("--cells hex --size 3000x3000", "smaller"),
        ("--cells polar --size 2x2", "4x4"),
        ("--cells octagon", "hex"),
    ],
)
def test_bad_input_is_refused_with_what_would_work(cli, line, remedy):
    assert remedy in cli.refuses(f"maze {line}")


@pytest.mark.parametrize("flags", ["-o x.gif", "-o x.html", "-o x.txt", "--method automaton"])
def test_what_needs_squares_says_so(cli, flags):
    assert "square cells" in cli.refuses(f"solve {SAMPLES}/maze-hex-v2.json {flags}")
