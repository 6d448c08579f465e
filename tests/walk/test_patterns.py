"""The patterns, read back from the printed sheet."""

import json
import re
import shutil
from itertools import groupby
from pathlib import Path

import ezdxf
import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

import labyrinth
from tests.commands import ROOT, saved
from tests.oracles import pdf_text, raster

SAMPLES = ROOT / "tests/samples"
# Circuit, and from and to in quarter turns clockwise from the entrance.
CHARTRES = """
5:0-1 6:1-0 11:0-2 10:2-0 9:0-1 8:1-0 7:0-2 8:2-1 9:1-3 10:3-2 11:2-4 10:4-3 9:3-4 8:4-2 7:2-3 6:3-1
5:1-2 4:2-0 3:0-1 2:1-0 1:0-2 2:2-1 3:1-3 4:3-2 5:2-4 4:4-3 3:3-4 2:4-2 1:2-4 6:4-3 7:3-4
"""
DIAGONALS = (-1, 1), (-1, -1), (1, -1), (1, 1)


class Print:
    """A sheet's pixels, and how far one walks to each from the entrance."""

    def __init__(self, cli, flags):
        report = cli(f"walk {flags} --omit title,instructions,id -o x.pdf")
        self.unit = 14  # pixels from wall to wall
        scale = self.unit / report["tile_mm"]
        self.clear = raster("x.pdf", pixels_a_mm=scale) > 127
        line = labyrinth.solve("x.json").line()
        self.line = np.array(report["origin_mm"]) * scale + self.unit * line
        self.centre = self.line[-1]
        numbers = np.arange(self.clear.size).reshape(self.clear.shape)
        pairs = np.hstack(
            [
                np.stack([numbers[one], numbers[other]])[:, self.clear[one] & self.clear[other]]
                for one, other in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1]))
            ]
        )
        graph = coo_array((np.ones(pairs.shape[1]), pairs), shape=(numbers.size,) * 2)
        far = dijkstra(graph, False, self.at(numbers, self.line[0]))
        self.far = far.reshape(numbers.shape)

    @staticmethod
    def at(pixels, points):
        return pixels[tuple(np.asarray(points, int).T[::-1])]

    def circuits(self, direction):
        """How far the walk is to each lane that a ray from the centre crosses, outermost first."""
        ray = self.centre + np.arange(3000)[:, None] * np.array(direction) / 2
        ray = ray[np.all((ray >= 0) & (ray < self.clear.shape[::-1]), axis=1)]
        lanes, count = ndimage.label(self.at(self.clear, ray))
        return ndimage.minimum(self.at(self.far, ray), lanes, range(count - 1, 1, -1))

    def quarters(self):
        found = [
            (far, circuit, quarter)
            for quarter, direction in enumerate(DIAGONALS)
            for circuit, far in enumerate(self.circuits(direction), 1)
        ]
        # Had any lane a short cut or a dead end, it would not lie on the way to the centre.
        assert max(found)[0] < self.at(self.far, self.centre) < np.inf
        return [(circuit, quarter) for _, circuit, quarter in sorted(found)]


@pytest.mark.parametrize(
    "order",
    [
        [1, 2, 3],
        [3, 2, 1, 4, 7, 6, 5],
        [5, 2, 3, 4, 1, 6, 11, 8, 9, 10, 7],
        [7, 2, 5, 4, 3, 6, 1, 8, 15, 10, 13, 12, 11, 14, 9],
    ],
    ids=len,
)
def test_the_classical_path_takes_its_circuits_in_order(cli, order):
    sheet = Print(cli, f"--circuits {len(order)}")
    far = sheet.circuits((0, -1))
    assert (np.argsort(far) + 1).tolist() == order
    assert max(far) < sheet.at(sheet.far, sheet.centre) < np.inf
    assert " ".join(map(str, order)) in cli.run("solve x.json")[1]


def test_chartres_takes_its_quarters_in_order(cli):
    expected = [
        (circuit, quarter)
        for circuit, start, stop in np.array(re.findall(r"\d+", CHARTRES), int).reshape(-1, 3)
        for quarter in (range(start, stop) if start < stop else range(start - 1, stop - 1, -1))
    ]
    assert Print(cli, "--pattern chartres --no-rosette --no-rim").quarters() == expected


@pytest.mark.parametrize("circuits", [1, 2, 3, 4, 5, 6, 8, 9, 12, 17])
def test_a_random_pattern_is_one_path_through_every_quarter(cli, circuits):
    quarters = Print(cli, f"--pattern random --circuits {circuits} --seed {circuits}").quarters()
    assert len(quarters) == 4 * circuits
    steps = np.abs(np.diff(quarters, axis=0))
    assert np.all((steps[:, 1] == 0) | np.all(steps == (0, 1), axis=1))
    order = [circuit for circuit, _ in groupby(circuit for circuit, _ in quarters)]
    assert f": {' '.join(map(str, order))}\n" in cli.run("solve x.json")[1]


@pytest.mark.parametrize(
    "flags",
    [
        "--circuits 7",
        "--pattern chartres",
        "--pattern random --circuits 2 --seed 1 --rosette --rim",
        "--pattern random --circuits 5 --seed 1 --rosette --rim",
        "--pattern random --circuits 10 --seed 1 --style ribbon",
    ],
)
def test_the_line_keeps_clear_of_the_ink_in_short_steps(cli, flags):
    sheet = Print(cli, flags)
    assert sheet.at(ndimage.distance_transform_edt(sheet.clear), sheet.line).min() > sheet.unit / 5
    assert np.hypot(*np.diff(sheet.line, axis=0).T).max() <= sheet.unit / 4
    assert np.allclose(labyrinth.solve("x.json").line(1)[0], labyrinth.solve("x.json").line()[-1])


def test_chartres_has_six_petals_and_112_lunations(cli):
    sheet = Print(cli, "--pattern chartres")

    def gaps(radius):
        angles = np.linspace(0, 2 * np.pi, 5000) + np.pi / 2
        ring = sheet.centre + radius * sheet.unit * np.column_stack(
            [np.cos(angles), np.sin(angles)]
        )
        clear = sheet.at(sheet.clear, ring)
        lengths = [
            len(list(run)) for is_clear, run in groupby(np.roll(clear, -clear.argmin())) if is_clear
        ]
        return np.array(lengths) * 2 * np.pi * radius / 5000

    assert sum(gaps(2.5) > 1.5) == 6
    assert sum(gaps(15.05) > 0.4) == 112 + 1  # and the entrance


def test_seeds_give_their_own_patterns():
    made = [labyrinth.walk("random", circuits=11, seed=seed).id for seed in [*range(20), 0]]
    assert made[0] == made[-1]
    assert len(set(made)) == 20


def test_circles_are_true_arcs(cli):
    tile = cli("walk -o x.dxf")["tile_mm"]
    lines = ezdxf.readfile("x.dxf").modelspace().query('LWPOLYLINE[layer=="1 lines"]')
    parts = [part for line in lines for part in line.virtual_entities()]
    radii = {round(part.dxf.radius / tile, 2) for part in parts if part.dxftype() == "ARC"}
    assert radii == {n / 2 for n in (*range(1, 14), 15)}
    assert sum(part.dxftype() == "LINE" for part in parts) == 2  # the cross
    cli("walk --plotter -o x.svg")
    assert len(re.findall(r"[Aa] ?[0-9.]", Path("x.svg").read_text())) >= len(parts) - 2


def test_a_walk_has_a_design_and_no_secret(cli):
    for _ in range(2):
        report = cli("walk --pattern chartres -o x.pdf")
    assert (report["files"], report["secret_files"]) == (["x.pdf", "x.json"], [])
    assert saved("x.json")["version"] == 3
    Path("typed").write_text("NESW")
    for line in (
        "render x.json -o y.html",
        "check x.json typed",
        "lock --text a --design x.json -o y.lock",
    ):
        assert "no secret" in cli.refuses(line)
    assert "another puzzle" in cli.refuses("walk -o x.pdf")


def test_a_walk_takes_the_key_of_the_maze_that_it_replaces(cli):
    cli("maze --size 3x3 -o x.pdf")
    cli("walk -o x.pdf --force")
    assert sorted(path.name for path in Path().iterdir()) == ["x.json", "x.pdf"]


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        ("--circuits 8", "3, 7, 11 or 15"),
        ("--pattern chartres --circuits 7", "--pattern random"),
        ("--pattern random --circuits 0", "from 1 to 100"),
        ("--pattern random --circuits 101", "from 1 to 100"),
        ("--pattern chartre", "'chartres'"),
        ("--rosette", "--pattern chartres"),
        ("--size 9x9", "--circuits"),
        ("--mask heart", "--mask cannot apply"),
        ("-o x.txt", ".pdf"),
        ("--pattern random --circuits 100 --paper a6", "--paper a"),
    ],
)
def test_bad_input_names_what_would_work(cli, flags, remedy):
    assert remedy in cli.refuses(f"walk {flags}")


@pytest.mark.parametrize("flags", ["--seed 1", "--difficulty hard --circuits 5"])
def test_an_idle_flag_draws_a_warning(cli, flags):
    assert f"Warning: {flags.split()[0]} does nothing" in cli.run(f"walk {flags} -o x.json")[2]


@pytest.mark.parametrize(
    ("name", "puzzle_id", "turns"),
    [("classical", "C1D8-JGX8", 6), ("chartres", "6XXQ-E041", 30), ("random", "95F8-0YDM", 19)],
)
def test_stored_walks_open(cli, name, puzzle_id, turns):
    shutil.copy(SAMPLES / f"walk-{name}-v2.json", "old.json")
    report = cli("render old.json -o new.json")
    assert (report["id"], report["turns"]) == (puzzle_id, turns)
    old, new = saved("old.json"), saved("new.json")
    assert old.pop("settings").items() <= (new["settings"] | new["request"]).items()
    assert (old | {"version": 3}).items() <= new.items()


@pytest.mark.parametrize(
    "change",
    [
        {"circuits": 9},
        {"circuits": True},
        {"pattern": ["random"]},
        {"pattern": "chartres"},
        {"pattern": "classical", "circuits": 7, "rim": False},
        {"turns": None},
        {"turns": [[2] * 4] * 4 + [[2] * 5]},
        {"turns": [[8], [1] * 8, [1] * 8, [1] * 8, [10]]},
        {"turns": [[10, -2], [1] * 8, [1] * 8, [1] * 8, [2] * 5]},
        {"rim": "yes"},
        {"title": [7]},
        {"settings": {"made": []}},
        {"colour": "red"},
    ],
    ids=str,
)
def test_a_damaged_design_is_refused(cli, change):
    Path("x.json").write_text(json.dumps(saved(SAMPLES / "walk-random-v2.json") | change))
    assert "is damaged" in cli.refuses("render x.json -o y.svg")


def test_on_a_wall_it_goes_beside_the_door(cli):
    wall = "--width 5m --height 2.5m --opening 2.8m 0m 1m 2m --clearance 10cm"
    report = cli(f"walk {wall} --bare -o x.pdf")
    ink = np.argwhere(raster("x.pdf", pixels_a_mm=0.2) < 127) * 5
    assert report["tile_mm"] * 15 > 2000
    assert 100 <= ink[:, 1].min() < ink[:, 1].max() <= 2700


def test_a_book_holds_new_walks_and_saved_ones(cli):
    cli("walk --pattern chartres -o saved.json")
    sections = '[[section]]\nkind = "walk"\ncount = 3\n[[section]]\ndesigns = ["saved.json"]'
    Path("book.toml").write_text(sections)
    cli("book book.toml --seed 1 -o book.pdf")
    circuits = sorted(saved(path)["circuits"] for path in Path("book.designs").iterdir())
    assert circuits == [7, 10, 11, 13]
    assert "Finger labyrinths" in " ".join(pdf_text("book.pdf", n) for n in range(4))
