"""Walks on lawns and floors."""

import json
import re
from pathlib import Path

import ezdxf
import ezdxf.path
import numpy as np
import pdfplumber
import pytest
import shapely
from pyproj import Geod

from tests.commands import saved
from tests.oracles import overlapping, text_boxes

NUMBER = r"([0-9.]+)"


def layer(path, name, height):
    """A layer of a DXF file, in metres from the plan's top left corner."""
    lines = ezdxf.readfile(path).modelspace().query(f'LWPOLYLINE[layer=="{name}"]')
    points = (
        [(p.x, height - p.y) for p in ezdxf.path.make_path(it).flattening(0.001)] for it in lines
    )
    return shapely.MultiLineString(list(points))


def reached(peg, rope, degrees):
    return peg + rope * np.column_stack([np.sin(np.radians(degrees)), -np.cos(np.radians(degrees))])


def swung(peg, rope, start, stop):
    return reached(peg, rope, np.linspace(start, stop + 360 * (stop < start), 200))


def set_out(path):
    """Do as the sheets say, by rope and angle alone. Returns the edging and the path's arcs."""
    with pdfplumber.open(path) as pdf:
        pages = [page.extract_text() for page in pdf.pages]
    pegs, edging, middle = (
        " ".join(page.replace("\n", " ") for page in pages if page.startswith(title))
        for title in ("Setting the pegs", "Marking the edging", "Marking the middle")
    )
    centre = np.array(re.search(rf" 1 0.000 m {NUMBER} m {NUMBER} m", pegs).groups(), float)
    at = {"1": centre}
    for peg, *numbers in re.findall(rf"(\d+) {NUMBER} m {NUMBER}° {NUMBER} m {NUMBER} m", pegs):
        rope, angle, left, top = map(float, numbers)
        at[peg] = reached(centre, rope, [angle])[0]
        assert np.allclose(at[peg], (left, top), atol=0.01)
    walls, arcs = (
        [
            swung(at[peg], *map(float, numbers))
            for peg, *numbers in re.findall(rf"(\d+) {NUMBER} m {NUMBER}° {NUMBER}°", text)
        ]
        for text in (edging, middle)
    )
    walls += [[at[one], at[other]] for one, other in re.findall(r"(\d+)–(\d+)", edging)]
    rim = rf"rope of {NUMBER} m: (\d+) places, {NUMBER} m apart, from {NUMBER}° to {NUMBER}°"
    if found := re.search(rf"{rim}.*mark {NUMBER}° of a circle of radius {NUMBER} m", edging):
        rope, count, chord, first, last, sweep, radius = map(float, found.groups())
        angles = np.linspace(first, last + 360, int(count))
        places = reached(centre, rope, angles)
        assert np.hypot(*(places[1] - places[0])) == pytest.approx(chord, abs=0.001)
        for place, angle in zip(places, angles, strict=True):
            walls.append(swung(place, radius, angle + 180 - sweep / 2, angle + 180 + sweep / 2))
    return shapely.MultiLineString(walls), shapely.MultiLineString(arcs)


def farthest(lines, others):
    points = shapely.points(shapely.get_coordinates(lines.segmentize(0.1))[::5])
    pieces = [
        pair
        for line in map(shapely.get_coordinates, others.geoms)
        for pair in shapely.linestrings(np.stack([line[:-1], line[1:]], axis=1))
    ]
    return shapely.STRtree(pieces).query_nearest(points, return_distance=True)[1].max()


@pytest.mark.parametrize(
    "flags", ["--circuits 11", "--pattern chartres", "--pattern random --circuits 6 --seed 1"]
)
def test_the_sheets_set_out_the_labyrinth(cli, flags):
    report = cli(f"walk {flags} --preset floor-tape --width 13m --omit id -o x.pdf")
    cli("render x.json --layout field -o x.dxf")
    edging, middle = set_out("x.pdf")
    drawn, path = (
        layer("x.dxf", it, report["height_mm"] / 1000) for it in ("edging", "centre lines")
    )
    assert max(farthest(edging, drawn), farthest(drawn, edging), farthest(middle, path)) < 0.015
    assert edging.length == pytest.approx(report["edging_m"], rel=0.002)
    assert path.length == pytest.approx(report["path_length_m"], rel=0.002)
    assert middle.length > 0.93 * path.length
    assert path.distance(drawn) == pytest.approx(report["pitch_mm"] / 2000, abs=0.003)
    assert 12.8 < drawn.bounds[2] - drawn.bounds[0] + 0.0508 <= 13
    assert report["secret_files"] == []
    assert not any(overlapping(text_boxes("x.pdf", page)) for page in range(5))


@pytest.mark.parametrize(
    ("flags", "path", "wall", "width"),
    [
        # Seven circuits are 15 paths and 16 walls across.
        ("--path-width 1m --wall-width 25cm", 1000, 250, 19_000),
        ("--path-width 60cm", 600, 600, 18_600),
        ("--preset lawn", 762, 457.2, 18_745.2),
        ("--width 19m --wall-width 25cm", 1000, 250, 19_000),
        ("--width 19m --path-width 1m", 1000, 250, 19_000),
        ("--width 20m --wall-width 25cm --clearance 50cm", 1000, 250, 20_000),
        ("--width 30m --path-width 1m --wall-width 25cm", 1000, 250, 30_000),
        ("--preset field --width 15.5m", 500, 500, 15_500),
        ("--preset field --width 6.1m", 300, 100, 6100),
        ("--preset floor-tape --width 256in", 381 - 6.35, 50.8, 6502.4),
        ("--pitch 1m --path-width 80cm", 800, 200, 15_200),
        ("--preset mine.toml", 500, 100, 30_000),
    ],
)
def test_size_and_widths_set_each_other_and_the_design_keeps_them(cli, flags, path, wall, width):
    Path("mine.toml").write_text('width = "30m"\npath-width = "50cm"\nwall-width = "10cm"')
    for report in (cli(f"walk {flags} -o x.csv"), cli("render x.json -o y.csv")):
        found = report["path_width_mm"], report["least_wall_mm"], report["width_mm"]
        assert found == pytest.approx((path, wall, width))
    assert Path("x.csv").read_bytes() == Path("y.csv").read_bytes()


def test_a_saved_walk_grows_with_either(cli):
    cli("walk --width 19m --wall-width 25cm -o x.json")
    assert cli("render x.json --layout field --width 34m -o y.csv")["path_width_mm"] == 2000
    assert cli("render x.json --path-width 2m -o z.csv")["width_mm"] == 34_000


@pytest.mark.parametrize(
    "flags", ["--preset lawn", "--pattern chartres --path-width 1m --wall-width 10cm"]
)
def test_a_lawn_too_small_names_a_size_that_works(cli, flags):
    said = cli.refuses(f"walk {flags} --width 3m")
    width, height = re.search(r"needs (.*) by (.*?)\. ", said).groups()
    cli(f"walk {flags} --width '{width}' --height '{height}' -o x.csv")


def test_a_path_too_wide_names_one_that_works(cli):
    said = cli.refuses("walk --width 10m --height 8m --path-width 1m")
    narrower = re.search(r"--path-width (.*)\.", said)[1]
    cli(f"walk --width 10m --height 8m --path-width '{narrower}' -o x.csv")


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        ("--exit-within 20m", "--exit-within cannot apply"),
        ("--origin 51,0 --gate 51,0", "--bearing"),
        ("--pitch 1m --path-width 1m --wall-width 1m", "--pitch 2 m"),
        ("--paper 80x120mm", "--paper a5"),
    ],
)
def test_what_the_ground_cannot_do_is_refused(cli, flags, remedy):
    assert remedy in cli.refuses(f"walk --preset lawn {flags}")


def test_it_keeps_inside_a_boundary_and_clear_of_a_pond(cli):
    edge = [(0, 51), (0.0009, 51), (0.0008, 51.0004), (0.0001, 51.00035)]
    pond = [(0.0005, 51.00015), (0.0006, 51.00015), (0.0006, 51.00022)]
    land = shapely.Polygon(edge, [pond])
    Path("land.geojson").write_text(json.dumps(land.__geo_interface__))
    report = cli("walk --preset lawn --boundary land.geojson --checkpoints 3 -o x.geojson")
    found = {}
    for feature in saved("x.geojson")["features"]:
        shape = shapely.geometry.shape(feature["geometry"])
        found.setdefault(feature["properties"]["kind"], []).append(shape)
    assert land.buffer(1e-7).contains(shapely.union_all(found["corridor"] + found["edging"]))
    (line,), (entrance,) = found["centre line"], found["entrance"]
    assert land.exterior.distance(entrance) < 1e-7
    assert Geod(ellps="WGS84").geometry_length(line) == pytest.approx(report["path_length_m"], 1e-3)
    shares = [line.project(post, normalized=True) for post in found["checkpoint"]]
    assert shares == pytest.approx([0.25, 0.5, 0.75], abs=0.02)
    assert report["path_width_mm"] > 1500
