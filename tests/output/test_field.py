import csv
import itertools
import math
import re
import subprocess
from pathlib import Path

import ezdxf
import numpy as np
import pypdf
import pytest
import shapely
from lxml import etree
from pyproj import Geod, Transformer

from labyrinth.formats.tables import as_text
from tests import oracles
from tests.commands import saved
from tests.print_rules import assert_printable

FIELD = "--preset field --width 72m --height 48m --seed 1"


def features(name, kind):
    return [f for f in saved(name)["features"] if f["properties"]["kind"] == kind]


def in_metres(feature, origin):
    """East and north of the origin, by a projection that the package does not use."""
    local = f"+proj=tmerc +lat_0={origin[0]} +lon_0={origin[1]} +ellps=WGS84"
    project = Transformer.from_crs("EPSG:4326", local, always_xy=True).transform
    shape = shapely.geometry.shape(feature["geometry"])
    return shapely.transform(shape, lambda points: np.column_stack(project(*points.T)))


def stakes(name):
    return list(csv.DictReader(Path(name).read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize(("origin", "bearing"), [((0, 30), 0), ((60, -150), 0), ((-60, 10), 120)])
def test_geojson_agrees_with_the_plan_over_300_metres(cli, origin, bearing):
    place = f"--origin={origin[0]},{origin[1]} --bearing {bearing}"
    made = cli(f"generate --preset field --width 300m --height 40m {place} --seed 1 -o x.pdf")
    cos, sin = np.cos(np.radians(bearing)), np.sin(np.radians(bearing))
    planned = {
        row["entrance"]: (float(row["from_left_m"]), float(row["from_top_m"]))
        for row in stakes("x.stakes.csv")
    }
    entrances = features("x.geojson", "entrance")
    assert len(entrances) == 16
    for entrance in entrances:
        x, y = planned[entrance["properties"]["name"]]
        expected = shapely.Point(x * cos - y * sin, -x * sin - y * cos)
        assert in_metres(entrance, origin).distance(expected) < 0.02
    lines = [in_metres(line, origin) for line in features("x.geojson", "centre line")]
    assert sum(line.length for line in lines) == pytest.approx(made["path_length_m"], rel=1e-5)
    ends = {f["properties"]["name"]: in_metres(f, origin) for f in entrances}
    pairs = [
        sorted(int(name) for name, end in ends.items() if line.distance(end) < 0.01)
        for line in lines
    ]
    assert " ".join(f"{a}-{b}" for a, b in sorted(pairs)) == made["answer"]


@pytest.mark.parametrize("origin", ["51.5,-0.12", "-16.8,179.9995"])
def test_geojson_follows_rfc_7946(cli, origin):
    cli(f"generate {FIELD} --overpass 0.05 --origin={origin} -o x.geojson")
    collection = saved("x.geojson")
    assert "crs" not in collection
    for feature in collection["features"]:
        shape = shapely.geometry.shape(feature["geometry"])
        west, south, east, _ = shape.bounds
        assert shape.is_valid
        assert -180 <= west <= east <= 180
        assert east - west < 0.01
        assert south == pytest.approx(float(origin.split(",")[0]), abs=0.01)
        if shape.geom_type == "Polygon":
            assert all(ring[0] == ring[-1] for ring in feature["geometry"]["coordinates"])
            assert shape.exterior.is_ccw
            assert not any(ring.is_ccw for ring in shape.interiors)


@pytest.mark.parametrize(
    "settings",
    [
        "generate",
        "generate --style line",
        "generate --paths all",
        "generate --mask ring.png",
        "generate --mask ring.png --paths all",
        "generate --mask ring.png --style line",
    ],
)
def test_the_least_wall_measured_from_the_outlines(cli, settings):
    oracles.ring_mask("ring.png")
    made = cli(
        f"{settings} --width 90m --height 90m --path-width 1m --wall-width 2m --origin 0,0 --seed "
        "1 -o x.geojson"
    )
    corridors = [in_metres(feature, (0, 0)) for feature in features("x.geojson", "corridor")]
    assert len(corridors) == made["paths"]
    least = min(one.distance(other) for one, other in itertools.combinations(corridors, 2))
    assert 1.999 <= least <= 2.03
    assert made["least_wall_mm"] / 1000 == pytest.approx(least, abs=0.02)
    assert sum(corridor.area for corridor in corridors) == pytest.approx(
        made["cut_area_m2"], rel=1e-4
    )


@pytest.mark.parametrize("command", ["generate", "maze"])
def test_string_between_the_stakes_gives_the_whole_path(cli, command):
    made = cli(f"{command} --preset corn --width 180ft --height 120ft --seed 1 -o x.pdf")
    rows = stakes("x.stakes.csv")
    spots = {
        row["stake"]: np.array([row["from_left_ft"], row["from_top_ft"]], float) for row in rows
    }
    feet = (
        sum(
            np.linalg.norm(spots[row["stake"]] - spots[to])
            for row in rows
            for to in row["string_to"].split()
        )
        / 2
    )
    assert len(rows) == made["stakes"]
    assert feet * 0.3048 == pytest.approx(made["path_length_m"], rel=1e-4)
    pages = pypdf.PdfReader("x.pdf").pages
    printed = {
        word for page in range(1, len(pages)) for word in oracles.pdf_text("x.pdf", page).split()
    }
    assert len(spots.keys() - printed) <= len(spots) / 20  # Text extraction joins close numbers.
    for page in pages:
        assert_printable(page)


@pytest.mark.parametrize(
    "command",
    [
        "generate",
        "generate --paths all",
        "generate --mask ring.png",
        "generate --mask ring.png --paths all",
        "maze",
        "maze --ends farthest",
    ],
)
def test_no_text_overlaps_on_stake_out_sheets(cli, command):
    oracles.ring_mask("ring.png")
    cli(f"{command} --preset field --width 54m --height 48m --seed 1 -o x.pdf")
    pages = range(1, len(pypdf.PdfReader("x.pdf").pages))
    assert {oracles.overlapping(oracles.text_boxes("x.pdf", page)) for page in pages} == {0}


def test_an_entrance_in_an_inside_corner_has_one_stake(cli):
    oracles.ring_mask("ring.png")
    made = cli(f"generate {FIELD} --mask ring.png --paths all -o x.pdf")
    rows = stakes("x.stakes.csv")
    spots = [(float(row["from_left_m"]), float(row["from_top_m"])) for row in rows]
    assert shapely.minimum_clearance(shapely.MultiPoint(spots)) > 1
    assert sum(bool(row["entrance"]) for row in rows) == 2 * made["paths"]


def test_the_site_plan_is_to_its_stated_scale(cli):
    made = cli(f"generate {FIELD} -o x.pdf")
    text = oracles.pdf_text("x.pdf")
    assert all(
        part in text
        for part in (f"Scale 1:{made['scale']:g}", "72 m", "48 m", f"{made['stakes']} stakes")
    )
    shaded = np.abs(oracles.raster("x.pdf", 0, 10).astype(int) - 0xE2) < 2
    across = np.flatnonzero(shaded.sum(axis=0) > 30)
    assert np.ptp(across) / 10 * made["scale"] == pytest.approx(72_000, rel=0.005)
    assert made["overpass"] == made["crossings"] == 0


def test_crossings_are_listed(cli):
    made = cli(f"generate {FIELD} --overpass 0.02 --crossings bridge --origin 0,0 -o x.pdf")
    last = oracles.pdf_text("x.pdf", len(pypdf.PdfReader("x.pdf").pages) - 1)
    assert (
        made["crossings"]
        == "".join(saved("x.json")["tiles"]).count("3")
        == len(features("x.geojson", "crossing"))
    )
    assert "Bridges" in last
    assert f"X{made['crossings']}" in last.split()


@pytest.mark.parametrize("widths", ["", "--path-width 30cm --wall-width 2.7m"])
def test_crossing_names_never_collide_and_the_stake_out_sheets_have_them_all(cli, widths):
    made = cli(f"generate {FIELD} {widths} --overpass 0.33 -o x.pdf")
    assert oracles.overlapping(oracles.text_boxes("x.pdf")) == 0
    pages = [page.extract_text() for page in pypdf.PdfReader("x.pdf").pages[1:]]
    named = re.findall(r"X(\d+)", " ".join(page for page in pages if "Stake-out sheet" in page))
    assert set(map(int, named)) == set(range(1, made["crossings"] + 1))


def test_kml_gpx_and_csv_keep_text_as_text(cli):
    title = "<b>&]]>"
    made = cli(f"generate {FIELD} --origin 50,10 --title '{title}' -o x.pdf")
    kml, gpx = etree.parse("x.kml"), etree.parse("x.gpx")
    assert kml.findtext("{*}Document/{*}name") == gpx.findtext("{*}metadata/{*}name") == title
    assert len(gpx.findall("{*}wpt")) == len(kml.findall(".//{*}Point")) == 2 * made["paths"]
    assert len(kml.findall(".//{*}Polygon")) == made["paths"] + 1  # and the boundary
    assert as_text("=1+1") == "'=1+1"
    assert {"x.kml", "x.gpx", "x.geojson", "x.stakes.csv"} <= set(made["secret_files"])
    assert any("reveal the answer" in note for note in made["notes"])


def test_gpx_fits_a_handheld_with_the_mowing_route_first(cli, monkeypatch):
    monkeypatch.setattr("labyrinth.formats.geo._MOST_TRACK_POINTS", 150)
    made = cli(f"maze {FIELD} --origin 50,10 --exit-within 50m -o x.gpx")
    tracks = etree.parse("x.gpx").findall("{*}trk")
    names = [track.findtext("{*}name") for track in tracks]
    lines = [
        [(float(it.get("lon")), float(it.get("lat"))) for it in track.iter("{*}trkpt")]
        for track in tracks
    ]
    assert max(map(len, lines)) == 150
    assert names[-3:] == ["Boundary", "Visitors' route", "Escapes"]
    assert all("Mowing route" in name for name in names[:-3])
    assert all(one[-1] == other[0] for one, other in itertools.pairwise(lines[:-3]))
    mown = Geod(ellps="WGS84").geometry_length(shapely.MultiLineString(lines[:-3]))
    assert mown == pytest.approx(made["mowing_route_m"], rel=1e-4)


def test_kml_starts_with_the_boundary_and_gives_each_kind_a_colour(cli):
    cli(f"maze {FIELD} --origin 50,10 --exit-within 50m --checkpoints 2 -o x.kml")
    kml = etree.parse("x.kml")
    first = [at.split(",") for at in kml.findtext(".//{*}coordinates").split()]
    area, _ = Geod(ellps="WGS84").polygon_area_perimeter(*np.array(first, float).T)
    assert area == pytest.approx(72 * 48, rel=1e-4)
    colours = {f"#{it.get('id')}": it.findtext(".//{*}color") for it in kml.iter("{*}Style")}
    used = {colours[it.findtext("{*}styleUrl")] for it in kml.iter("{*}Placemark")}
    assert len(used - {"ffffffff"}) == len(kml.findall(".//{*}Folder")) == 8


def test_dxf_has_coloured_layers_metres_and_plain_text_and_is_always_the_same(cli):
    words = "--words 'Start=9%%d^J' --exit-within 50m"
    for name in ("x", "y"):
        cli(f"maze {FIELD} --origin 50,10 {words} -o {name}.dxf")
    assert Path("x.dxf").read_bytes() == Path("y.dxf").read_bytes()
    drawing = ezdxf.readfile("x.dxf")
    layers = {entity.dxf.layer for entity in drawing.modelspace()}
    assert len({drawing.layers.get(name).color for name in layers} - {7}) == len(layers) == 7
    geodata = drawing.modelspace().get_geodata().dxf
    assert geodata.horizontal_units == geodata.vertical_units == ezdxf.units.M
    assert "9%%d^J" in [text.plain_text() for text in drawing.query("MTEXT")]


def test_gdal_reads_no_code_in_a_dxf_label(cli, program):
    label = r"9%%d^J a\P%%%u\U+00B0"
    cli(f"maze --preset field --size 6x6 --words 'Start={label}' -o x.dxf")
    read = subprocess.run([program("ogrinfo"), "-ro", "-al", "x.dxf"], capture_output=True)
    assert f"Text (String) = {label}\n" in read.stdout.decode()


def test_a_design_remembers_its_field_and_old_maps_do_not_outlive_their_plan(cli):
    cli("generate --preset lawn --width 20m --height 15m --origin 50,10 --bearing 30 -o x.pdf")
    cli("render x.json --layout field -o again.geojson")
    assert Path("again.geojson").read_bytes() == Path("x.geojson").read_bytes()
    cli("generate --preset field --seed 1 --origin 1,1 -o y.pdf")
    cli("generate --preset field --seed 1 -o y.pdf --force")
    assert not Path("y.geojson").exists()


def test_a_fields_dxf_is_in_metres(cli):
    cli(f"generate {FIELD} -o x.dxf")
    drawing = ezdxf.readfile("x.dxf")
    points = np.vstack(
        [
            line.get_points("xy")
            for line in drawing.modelspace().query('LWPOLYLINE[layer=="centre lines"]')
        ]
    )
    assert drawing.units == ezdxf.units.M
    assert drawing.header["$EXTMAX"] == pytest.approx((72, 48, 0))
    assert np.ptp(points, axis=0) == pytest.approx([72, 48], abs=1e-4)


def test_one_design_has_one_key_at_every_scale(cli):
    made = cli(f"generate {FIELD} -o x.json")
    for name, flags in {
        "handout": "--layout page",
        "wall": "--preset mural",
        "site": "--preset field",
    }.items():
        assert cli(f"render x.json {flags} -o {name}.pdf")["sha256"] == made["sha256"]
        assert Path(f"{name}.key.txt").read_bytes() == Path("x.key.txt").read_bytes()
    assert "corridors would merge" in cli.refuses(
        "render x.json --preset field --width 30m -o y.pdf"
    )


@pytest.mark.parametrize(
    ("flags", "unit"),
    [
        ("", "ft"),
        ("--exit-within 100m", "m"),
        ("--route-length 0.2km", "m"),
        ("--clearance 2m --units imperial", "ft"),
    ],
)
def test_lengths_are_told_in_the_units_that_were_typed(cli, flags, unit):
    made = cli(f"maze --preset corn --size 14x12 {flags} --seed 1 -o x.pdf")
    cli("render x.json -o y.pdf")
    for text in (" ".join(made["notes"]), *map(oracles.pdf_text, ("x.pdf", "y.pdf", "y.map.pdf"))):
        assert set(re.findall(r"[0-9] (m|ft)\b", text)) == {unit}
    assert f"first_tape_{unit}" in stakes("y.stakes.csv")[0]


@pytest.mark.parametrize("size", ["60m --height 40m", "30m --height 70m", "50m --height 50m"])
def test_the_visitors_map_fills_its_page_and_tells_them_only_what_they_need(cli, size):
    cli(f"maze --preset field --width {size} --checkpoints 4 --title 'Oak Farm' --seed 1 -o x.pdf")
    is_crop = np.abs(oracles.raster("x.map.pdf", 0, 2).astype(int) - 111) < 4
    spans = [
        np.ptp(np.flatnonzero(is_crop.sum(axis) > 20)) / is_crop.shape[1 - axis] for axis in (0, 1)
    ]
    assert max(spans) > 0.68
    assert math.prod(spans) > 0.36
    text = " ".join(oracles.pdf_text("x.map.pdf").split())
    assert all(it in text for it in ("Oak Farm", "Find the way from Start to Finish", "route is"))
    assert not re.search("Scale|stake|grid|c0", text)
    assert oracles.overlapping(oracles.text_boxes("x.map.pdf")) == 0


def test_art_goes_on_the_visitors_map_which_keeps_clear_of_it_and_gives_credit(cli):
    cli("maze --preset field --size 12x8 --art elephant@80,4,17,20 --seed 1 -o x.pdf")
    assert "Twemoji" in oracles.pdf_text("x.map.pdf")
    page = oracles.raster("x.map.pdf", 0, 2)
    rows, cols = page.shape
    box = page[int(0.04 * rows) : int(0.24 * rows), int(0.8 * cols) : int(0.97 * cols)]
    assert 0.2 < np.mean(box < 255) < 0.8
    assert np.mean(box < 70) < 0.02  # The banner is darker than any part of the elephant.


def test_a_maze_with_thick_walls_ends_at_the_fields_edge(cli):
    line = (
        "maze --unicursal --size 20x12 --width 100m --height 85m --preset field --seed 1 -o x.csv"
    )
    assert "Warning" not in cli.run(line)[2]
    rows = stakes("x.csv")
    assert min(float(row["from_left_m"]) for row in rows) == 0
    assert {row["entrance"] for row in rows} == {"", "Start", "Finish"}
