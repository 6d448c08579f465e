"""A field's maze as visitors walk it and as a crew cuts it, read back from the files."""

import json
import re
import shlex
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np
import pypdf
import pytest
import shapely

from labyrinth.cli.main import run
from tests import oracles
from tests.sites import earth
from tests.sites.earth import Local

HILL, HERE = Local(42, -93.6), Local()
FIELD = "maze --preset field --width 120m --height 90m --origin 48,11"


@pytest.fixture(scope="module")
def hill_farm(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hill")
    line = (
        f"maze --preset corn --boundary {shared}/cases/boundaries/hill-farm.geojson --seed a "
        "--gate 41.999977,-93.599276 --gate 41.999955,-93.598552 --aerial tractor "
        f"--exit-within 100m --checkpoints 8 -o {folder}/x.pdf --json"
    )
    with redirect_stdout(StringIO()) as printed:
        assert run(shlex.split(line)) == 0
    return folder, json.loads(printed.getvalue())


@pytest.fixture
def made(hill_farm, monkeypatch):
    monkeypatch.chdir(hill_farm[0])
    return hill_farm[1]


def off_the_grid(lines, bearing=0):
    """The length of the lines that runs along neither rows nor columns."""
    pieces = [np.diff(shapely.get_coordinates(it), axis=0) for it in shapely.get_parts(lines)]
    steps = np.vstack(pieces) @ [1, 1j] * np.exp(1j * np.radians(bearing))
    return abs(steps)[abs(np.sin(2 * np.angle(steps))) > 0.05].sum()


def test_the_route_tours_the_checkpoints_and_the_picture(made):
    route, paths = HILL.read("x.geojson", "route")["Route"], HILL.whole("x.geojson", "centre line")
    assert route.length == pytest.approx(paths.length / 4, rel=0.05)
    assert route.length == pytest.approx(made["route_length_m"], rel=1e-3)
    assert route.difference(paths.buffer(0.05)).length < 0.1
    posts = list(HILL.read("x.geojson", "checkpoint").values())
    assert len(posts) == 8
    assert route.distance(posts).max() < 0.01
    assert np.diff(route.project(posts)).min() > route.length / 25
    assert route.convex_hull.area > 0.6 * HILL.whole("x.geojson", "boundary").area
    assert off_the_grid(route, 2.41) > 0.15 * off_the_grid(paths, 2.41) > 50


def test_emergency_lanes_are_few_counted_and_named_and_leave_no_crumbs(made):
    paths, land = (HILL.whole("x.geojson", it) for it in ("centre line", "boundary"))
    lanes = HILL.whole("x.geojson", "escape").difference(paths.buffer(0.7))
    breaches = shapely.get_parts(shapely.line_merge(lanes))
    assert len(breaches) == made["passages"] == made["ropes"] / 2 < 60
    assert made["longest_walk_out_m"] <= 100
    crop = shapely.get_parts(land - HILL.whole("x.geojson", "corridor"))
    assert shapely.area(crop)[shapely.area(crop) > 0.01].min() > 10
    exits = HILL.read("x.geojson", "exit")
    assert len(exits) == made["exits"] == shapely.dwithin(land.exterior, breaches, 0.01).sum()
    for name in ("x.pdf", "x.map.pdf", "x.key.pdf"):
        assert set(re.findall(r"E\d+", oracles.pdf_text(name))) == set(exits)


def test_a_deck_as_wide_as_the_path_stays_in_the_field(made):
    swept = HILL.track("x.gpx").buffer(made["path_width_mm"] / 2000)
    assert (swept - HILL.whole("x.geojson", "boundary")).area < 0.01
    assert (HILL.whole("x.geojson", "corridor") - swept).area < 0.002 * swept.area


def test_two_tapes_set_every_stake_of_an_irregular_field(made):
    pages = [oracles.pdf_text("x.pdf", n) for n in range(len(pypdf.PdfReader("x.pdf").pages))]
    text = " ".join(" ".join(it for it in pages if it.startswith("Tape lengths")).split())
    planned = earth.listed("x.stakes.csv")
    found = earth.set_by_tapes(text, planned)
    assert found.keys() == planned.keys()
    assert max(abs(found[name] - planned[name]) for name in found) < 0.15
    assert max(float(length) for _, length in re.findall(earth.TAPE, text)) <= 90
    assert "left edge" not in " ".join(pages)


@pytest.mark.parametrize(
    ("flags", "metres"),
    [
        ("--route-length 400m", 400),
        ("--route-length 1.4km --gate 60m,0m --gate 66m,0m", 1400),
        ("--route-length 0.5mi --cells hex", 805),
        ("--route-length 900m --aerial star", 900),
        ("--route-length 800m --braid 0.5", 800),
        ("--route-length 600m --weave 0.3", 600),
        ("--route-length 700m --algorithm wilson", 700),
        ("--width 400m --height 300m --path-width 6m --wall-width 6m", 2000),
    ],
)
def test_the_route_is_as_long_as_asked_and_by_default_at_most_2_km(cli, flags, metres):
    cli(f"{FIELD} {flags} --seed 1 -o x.geojson")
    assert HERE.whole("x.geojson", "route").length == pytest.approx(metres, rel=0.05)


@pytest.mark.parametrize(("asked", "end"), [("10m", 0), ("5km", 1)])
def test_a_route_that_cannot_be_had_is_refused_with_lengths_that_can(cli, asked, end):
    said = cli.refuses(f"{FIELD} --route-length {asked} --seed 1")
    metres = int(re.findall(r"(\d+) m", said)[end])
    found = cli(f"{FIELD} --route-length {metres}m --seed 1 -o x.csv")["route_length_m"]
    assert found == pytest.approx(metres, rel=0.05)


def curves_in_metres(made):
    """Of an aerial design, from the plan's top left corner."""
    pitch, sides = made["pitch_mm"], np.array([made["width_mm"], made["height_mm"]])
    corner = (sides - pitch * np.array([made["cols"], made["rows"]])) / 2
    written = json.loads(Path("x.json").read_text())["curves"]
    points = [np.array(it.split(), float).reshape(-1, 2) for it in written]
    return shapely.MultiLineString([(it * pitch + corner) / 1000 for it in points])


def test_boxes_place_a_picture_and_words_and_no_letter_is_lost(cli):
    made = cli(f"{FIELD} --aerial heart@50,5,45,55 --aerial text:HILL@8,64,60,28 --seed 1 -o x.csv")
    curves = curves_in_metres(made)
    heart, words = shapely.box(60, 4.5, 114, 54).buffer(1), shapely.box(9.6, 57.6, 81.6, 82.8)
    assert (curves - heart - words.buffer(1.5)).length == 0
    assert (curves & heart).envelope.area > 0.7 * heart.area
    letters = shapely.get_parts((curves - heart).buffer(0.5))
    assert len(letters) == len("HILL")
    assert np.ptp(shapely.bounds(letters)[:, 1::2], axis=1).min() > 15


def test_words_too_fine_for_a_field_get_advice_that_works(cli):
    line = "maze --preset corn --width 100m --height 50m --aerial 'text:HILL FARM' --seed 1"
    advice = re.search(r"(--path-width .*) would do", cli.refuses(line))[1]
    curves = curves_in_metres(cli(f"{line} {advice} -o x.csv"))
    assert len(shapely.get_parts(curves.buffer(0.3))) == len("HILLFARM")


def test_what_a_figure_loses_is_told(cli):
    pond = shapely.box(0, 0, 120, 90) - shapely.Point(35, 45).buffer(10)
    line = f"maze --boundary {HERE.write(pond)} --bearing 0 --seed 1 -o x.csv"
    assert "on an obstacle" in cli.refuses(f"{line} --aerial text:OK@10,30,60,40")
    assert "on an obstacle" in cli.run(f"{line} --aerial heart@25,10,70,80")[2]
    assert "cross" in cli.refuses(f"{line} --aerial star@50,10,40,60 --aerial heart@55,20,40,60")
    assert "accents" in cli.run(f"{line} --aerial text:ÖL@50,30,40,30 --force")[2]
