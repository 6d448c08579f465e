import json
import re
from pathlib import Path

import networkx
import numpy as np
import pytest
import shapely
from scipy.spatial import KDTree

import labyrinth
from labyrinth.formats.design_file import dumps
from labyrinth.geometry.curves import flattened
from labyrinth.jobs.load import loads
from tests.commands import ROOT, saved
from tests.oracles import raster
from tests.spaghetti.tracer import traced

CELLS = pytest.mark.parametrize("cells", ["hex", "polar"])
SHAPES = [
    {"cells": "hex", "size": "20x24", "paths": "all"},
    {"cells": "hex", "rings": 4, "paths": 13},
    {"cells": "hex", "mask": "star", "paths": "all"},
    {"cells": "polar", "rings": 8, "paths": "all"},
    {"cells": "polar", "rings": 17, "paths": 50},
    {"cells": "polar", "mask": "dog", "size": "50x44", "paths": "all"},
]


def pairs_of(answer):
    return {frozenset(pair.split("-")) for pair in answer.split()}


@pytest.mark.parametrize(
    "settings",
    [
        "--cells hex",
        "--cells polar",
        "--cells hex --rings 5 --style chords",
        "--cells polar --rings 4 --overpass 0",
        "--cells polar --rings 7 --fair",
        "--cells hex --mask heart --size 30x30",
        "--cells polar --rings 5 --loops erase",
    ],
)
def test_the_printed_lines_give_the_key(cli, settings):
    made = cli(f"generate {settings} --seed 1 -o x.pdf")
    pairs, strays, gaps = traced("x.pdf")
    assert (pairs, strays) == (pairs_of(made["answer"]), 0)
    assert gaps == len(labyrinth.solve("x.json").crossings())


@CELLS
def test_a_thousand_tiles_are_balanced(cells):
    for seed in range(4):
        design = labyrinth.generate(cells=cells, paths=16, seed=seed, fair=False)
        figures = design.solve().figures
        assert 900 < np.count_nonzero(design.tiles) < 1100
        assert figures["shortest"] >= 0.85
        assert figures["loops"] == figures["near_pairs"] == 0
        assert figures["straight"] <= 6


@CELLS
def test_answers_are_drawn_fairly_or_given(cli, cells):
    for seed in range(3):
        made = cli(f"generate --preset hunt --cells {cells} --seed {seed} -o {seed}.json")
        assert made["shortest"] >= 0.85
        assert made["straight"] <= 8
        assert saved(f"{seed}.json")["settings"]["bits"] > 120
    built = cli(f"generate --cells {cells} --rings 14 --matching 0.key.txt -o x.json")
    assert built["answer"] == labyrinth.solve("0.json").answer


@pytest.mark.parametrize("style", ["line", "chords"])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_lines_keep_apart_except_where_they_cross_steeply(shape, style):
    design = labyrinth.generate(**shape, seed=1, effort=0.1)
    corridors, frame = design.corridors(style), design.frame(style)
    pieces = flattened(corridors.segments, 16)[:, :4].round(6).reshape(-1, 2, 2)
    lines = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(pieces)))
    assert len(lines) == design.paths
    runs = [shapely.get_coordinates(line.segmentize(0.06)) for line in lines]
    steps = [np.diff(run, axis=0) @ [1, 1j] for run in runs]
    points, heading = np.vstack([run[1:] for run in runs]), np.concatenate(steps)
    along = np.concatenate([1e5 * n + np.cumsum(abs(run)) for n, run in enumerate(steps)])
    one, other = KDTree(points).query_pairs(0.99 * frame.spacing, output_type="ndarray").T
    one, other = (side[abs(along[one] - along[other]) > 1.1] for side in (one, other))
    assert KDTree(corridors.crossings).query(points[one])[0].max() < 0.6
    meeting = np.hypot(*(points[one] - points[other]).T) < 0.06
    assert abs(np.sin(np.angle(heading[one] / heading[other])))[meeting].min() > 0.5**0.5
    if style == "line":
        assert max(abs(np.angle(run[1:] / run[:-1])).max() for run in steps) < 0.35
    assert (points > -1).all()
    assert (points < np.add(design.size, 1)).all()


@CELLS
def test_a_line_runs_on_ink_from_its_label_to_its_partner(cli, cells):
    made = cli(f"generate --cells {cells} --rings 4 --seed 1 -o x.pdf")
    design, ink = labyrinth.load("x.json"), raster("x.pdf") < 128
    solution, ends = design.solve(), design.frame("line").ends
    for label, partner in enumerate(solution.partner):
        line = solution.line(label)
        assert np.allclose(line[[0, -1]], [(ends[n].x, ends[n].y) for n in (label, partner)])
        assert np.hypot(*np.diff(line, axis=0).T).max() <= 0.25
        under = [c[:2] for c in solution.crossings() if c.under == min(label, partner)]
        x, y = (6 * (made["origin_mm"] + made["tile_mm"] * line)).astype(int).T
        bare = line[~ink[y, x]]
        assert KDTree([*under, (-9, -9)]).query(bare)[0].max(initial=0) < 0.3


@CELLS
def test_the_page_s_course_joins_only_partners(cells):
    design = labyrinth.generate(cells=cells, rings=6, seed=1)
    course = design.course("line")
    graph = networkx.Graph(course.passages.tolist())
    assert max(degree for _, degree in graph.degree) == 2
    assert all(networkx.has_path(graph, *np.take(course.ends, p)) for p in design.solve().pairs)


@CELLS
def test_a_message_opens_a_lock(cli, cells, quick_locks):
    cli(f"generate --cells {cells} --rings 7 --message EMBER --seed 1 -o x.pdf")
    spelled = {min(pair): max(pair) for pair in traced("x.pdf")[0] if min(pair).isdigit()}
    Path("word.txt").write_text("".join(spelled[start] for start in "12345"))
    cli("lock --text prize --design x.json -o x.html --force")
    assert cli("unlock x.html --answer word.txt")["correct"]
    assert cli("solve x.json --path 2 -o hint.svg")["printed"] == ["2", "M"]
    assert "--path" in cli.refuses("solve x.json --bookmark 3,3,N")


@CELLS
def test_lines_keep_off_a_door(cli, cells):
    wall = "--width 4m --height 2.5m --opening 1m 0m 0.9m 1.6m"
    made = cli(f"generate --cells {cells} {wall} --seed 1 -o x.svg")
    solution = labyrinth.solve("x.json")
    points = np.vstack([solution.line(label) for label, _ in solution.pairs])
    lines = shapely.multipoints(made["origin_mm"] + made["tile_mm"] * points)
    assert (
        shapely.box(0, 0, 4000, 2500).difference(shapely.box(1000, 900, 1900, 2500)).contains(lines)
    )
    assert lines.convex_hull.area > 0.6 * 4000 * 2500


@CELLS
def test_a_field_s_walls_are_as_thick_as_asked(cli, cells):
    field = "--width 70m --height 60m --path-width 1m --wall-width 1m --origin 0,0 --overpass 0"
    made = cli(f"generate --preset field --cells {cells} {field} --seed 1 -o x.geojson")
    features = saved("x.geojson")["features"]
    shapes = [f["geometry"] for f in features if f["properties"]["kind"] == "centre line"]
    lines = [shapely.LineString(np.array(s["coordinates"]) * [111_319, 110_574]) for s in shapes]
    assert len(lines) == made["paths"]
    assert min(a.distance(b) for a in lines for b in lines if a is not b) > 1.98


@CELLS
def test_a_figure_keeps_its_letters_and_holes(cells):
    design = labyrinth.generate(cells=cells, mask="text:OO", seed=1)
    pieces = flattened(design.corridors("line").segments)[:, :4].reshape(-1, 2, 2)
    ground = shapely.union_all(shapely.buffer(shapely.points(pieces[::3, 0]), 1.3, quad_segs=2))
    assert sum(shapely.Polygon(hole).area > 10 for hole in ground.interiors) == 2


@CELLS
def test_turns_never_cut_a_neck_one_cell_wide(cells):
    design = labyrinth.generate("74x48", cells=cells, mask="text:HI", paths=9, seed=1)
    assert design.solve().loops == 0


@CELLS
def test_stored_designs_open_whole(cells):
    name = ROOT / f"tests/samples/spaghetti-{cells}-v2"
    design = labyrinth.load(f"{name}.json")
    key = Path(f"{name}.key.txt").read_text()
    assert design.solve().answer in key
    assert design.id in key
    again, stored = json.loads(dumps(design)), saved(f"{name}.json")
    assert {key: again.get(key) for key in stored} == stored | {"version": 3}


@pytest.mark.parametrize(
    "damage",
    [
        {"cells": "triangle"},
        {"cells": ["hex"]},
        {"cells": "hex"},
        {"cells": "square"},
        {"lattice": None},
        {"lattice": {"rings": 2, "size": [14, 14]}},
        {"lattice": {"rings": 3, "size": [2, 2]}},
        {"lattice": {"rings": 999, "size": [14, 14]}},
        {"turns": []},
    ],
    ids=str,
)
def test_damaged_designs_are_refused(damage):
    fields = saved(ROOT / "tests/samples/spaghetti-polar-v2.json")
    with pytest.raises(labyrinth.LabyrinthError, match="damaged"):
        loads(json.dumps(fields | damage))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("--rings 4", "--cells polar"),
        ("--cells triangle", "unknown"),
        ("--cells hex --rings 4 --size 9x9", "Leave out --size"),
        ("--cells polar --rings 4 --mask heart", "Leave out --mask"),
        ("--cells polar --rings 0", "from 1"),
        ("--cells hex --size 3000x3000", "limit"),
        ("--cells polar --rings 2 --paths 40", "holds at most 16"),
    ],
)
def test_bad_input_is_refused(cli, settings, words):
    assert words in cli.refuses(f"generate {settings} -o x.json")


@pytest.mark.parametrize(
    "settings",
    [
        "--cells hex --size 2x9",
        "--cells polar --size 5x5",
        "--cells polar --rings 2 --paths 16 --fair",
        "--cells polar --rings 1 --matching far.txt",
        "--cells hex --size 44x5 --matching far.txt",
    ],
)
def test_the_remedy_for_a_small_grid_works(cli, settings):
    Path("far.txt").write_text(" ".join(f"{n}-{n + 12}" for n in range(12)))
    remedy = re.search(r"(--\w+ \w+) would do", cli.refuses(f"generate {settings} -o x.json"))[1]
    assert cli(f"generate {settings} {remedy} --seed 1 -o x.json")["loops"] == 0


def test_ends_within_reach_are_spread_by_the_ground_that_they_serve(cli):
    openings = "--opening 1m 0m 0.9m 2.1m --opening 4m 1m 1.5m 1m"
    made = cli(f"generate --width 7.2m --height 2.7m {openings} --reach 1.4m --seed a -o x.json")
    assert made["shortest"] >= 0.85
