"""Walks on lawns and floors."""

import json
import math
import re
from pathlib import Path

import ezdxf
import ezdxf.path
import numpy as np
import pypdf
import pytest
import shapely
from pyproj import Geod

from tests.commands import saved
from tests.oracles import overlapping, pdf_text, text_boxes
from tests.sites.earth import TAPE, listed, set_by_tapes, where_tapes_meet

NUMBER = r"([0-9.]+)"
END = rf"(\d+)° {TAPE}"


def layer(path, name, height):
    """A layer of a DXF file, in metres from the plan's top left corner."""
    lines = ezdxf.readfile(path).modelspace().query(f'LWPOLYLINE[layer=="{name}"]')
    points = (
        [(p.x, height - p.y) for p in ezdxf.path.make_path(it).flattening(0.001)] for it in lines
    )
    return shapely.MultiLineString(list(points))


def swung(peg, rope, start, stop):
    """Places are complex numbers, and angles are radians, clockwise from the plan's right."""
    points = peg + rope * np.exp(1j * np.linspace(start, start + (stop - start) % math.tau, 200))
    return np.column_stack([points.real, points.imag])


def set_out(path, stakes):
    """Do as the sheets say, with tapes and a rope. Returns the edging and the path's arcs."""
    pages = [" ".join(pdf_text(path, n).split()) for n in range(len(pypdf.PdfReader(path).pages))]
    pegs, edging, middle = (
        " ".join(page for page in pages if page.startswith(title))
        for title in ("Setting the pegs", "Marking the edging", "Marking the middle")
    )
    at = set_by_tapes(pegs, listed(stakes))

    def angle(peg, rope, roughly, mark, tape):
        """Of the two places where the rope and the tape meet, that near the printed angle."""
        ties = (peg, float(rope)), (at[mark], float(tape))
        both = np.array([where_tapes_meet(*a, *b) for a, b in (ties, ties[::-1])]) - peg
        return np.angle(both[np.argmax((both * np.exp(-1j * np.radians(int(roughly) - 90))).real)])

    walls, arcs = (
        [
            swung(at[peg], float(rope), *(angle(at[peg], rope, *it) for it in (to[:3], to[3:])))
            for peg, rope, *to in re.findall(rf"(\d+) {NUMBER} m {END} {END}", text)
        ]
        for text in (edging, middle)
    )
    for ends in re.findall(r"(\d+)–(\d+)", edging):
        walls.append([(at[end].real, at[end].imag) for end in ends])
    rim = rf"rope of {NUMBER} m: (\d+) places, {NUMBER} m apart, from {END} to {END}"
    if found := re.search(rf"{rim}.*mark {NUMBER}° of a circle of radius {NUMBER} m", edging):
        rope, count, chord, *ends, sweep, radius = found.groups()
        first, last = (angle(at["1"], rope, *it) for it in (ends[:3], ends[3:]))
        angles = np.linspace(first, first + (last - first) % math.tau, int(count))
        places, half = at["1"] + float(rope) * np.exp(1j * angles), math.radians(int(sweep)) / 2
        assert abs(places[1] - places[0]) == pytest.approx(float(chord), abs=0.001)
        for place, inwards in zip(places, angles + math.pi, strict=True):
            walls.append(swung(place, float(radius), inwards - half, inwards + half))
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
    edging, middle = set_out("x.pdf", "x.stakes.csv")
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
        ("--preset field --width 8.35m", 450, 100, 8350),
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


@pytest.mark.parametrize("flags", ["", "--preset lawn", "--preset floor-tape", "--layout field"])
def test_a_path_too_narrow_to_walk_is_refused_with_a_size_and_a_pattern_that_do(cli, flags):
    said = cli.refuses(f"walk --pattern chartres --width 12m {flags}")
    assert "too narrow to walk" in said
    width, pattern = re.search(r"needs ([0-9.]+) m.* use (.*)\.", said).groups()
    for n, remedy in enumerate((f"--pattern chartres --width {width}m", f"{pattern} --width 12m")):
        made = cli(f"walk {remedy} {flags} -o {n}.pdf")
        path = made["path_width_mm"] if flags else made["pitch_mm"] - made["line_width_mm"]
        assert path >= (340 if "tape" in flags else 450)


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
    inside, alone = (
        cli(f"walk --width 12m {it}")
        for it in ("--boundary land.geojson", "--force --preset field")
    )
    assert inside["path_length_m"] > alone["path_length_m"]  # by the way in
    assert inside["pitch_mm"] == alone["pitch_mm"]
    assert "a clear circle" in cli.refuses("walk --width 60m --boundary land.geojson")
