import json
import math
import re
import subprocess
import zipfile
from pathlib import Path

import ezdxf
import networkx
import numpy as np
import pytest
import shapely
from lxml import etree
from pyproj import Transformer
from scipy.spatial import KDTree

from tests import oracles
from tests.commands import saved
from tests.sites import earth
from tests.sites.earth import Local, random_field

HERE = Local()
POND = shapely.Point(10, 5).buffer(9, 4)
FARM = shapely.Polygon([(-50, -35), (55, -40), (60, 20), (10, 42), (-45, 30)]).difference(POND)


@pytest.fixture
def farm(cli):
    return f"--boundary {HERE.write(FARM)} --seed 1"


@pytest.mark.parametrize("seed", range(len(earth.FORMS) * len(earth.FORMATS)))
def test_nothing_is_cut_outside_a_random_field_in_any_format_or_form(cli, seed):
    random = np.random.default_rng(seed)
    here = Local(random.uniform(-65, 65), random.uniform(-179, 179))
    field, clearance = random_field(random, 3_000), random.choice([0.5, 1.5, 3])
    command = ("generate", "maze", "generate --style line --path-width 1m --wall-width 1m")[
        seed % 3
    ]
    form, suffix = earth.FORMS[seed % 4], earth.FORMATS[seed // 4]
    shapes = [it for ring in shapely.get_rings(field) for it in earth.drawn_as(form, ring, random)]
    name = earth.write_map(here.degrees(shapes[:: random.choice([1, -1])]), suffix)
    cli(f"{command} --boundary {name} --clearance {clearance}m --seed 1 -o x.geojson")
    cut, entrances = here.whole("x.geojson", "corridor"), here.whole("x.geojson", "entrance")
    assert cut.difference(field).area < 0.1
    assert here.whole("x.geojson", "boundary").symmetric_difference(field).area < 0.1
    assert all(cut.distance(pond) > 0.98 * clearance for pond in field.interiors)
    assert all(field.exterior.distance(at) < 0.01 for at in entrances.geoms)
    rim = cut.intersection(field.exterior.buffer(0.95 * clearance))
    assert all(part.distance(entrances) < 0.01 for part in shapely.get_parts(rim) if part.area)


@pytest.mark.parametrize(("command", "seed"), [("generate", 0), ("maze", 2)])
def test_corn_paths_fill_three_hectares(cli, command, seed):
    field = random_field(np.random.default_rng(seed), 30_000)
    cli(f"{command} --preset corn --boundary {HERE.write(field)} --seed 1 -o x.geojson")
    near = HERE.whole("x.geojson", "centre line").buffer(8, 2).intersection(field)
    assert near.area > 0.88 * field.area


def test_the_walls_hold_and_the_cut_paths_give_the_key(cli, farm):
    made = cli(f"generate {farm} -o x.geojson")
    paths, ends = HERE.read("x.geojson", "corridor").values(), HERE.read("x.geojson", "entrance")
    pairs = [sorted(int(n) for n, at in ends.items() if path.distance(at) < 0.01) for path in paths]
    assert " ".join(f"{a}-{b}" for a, b in sorted(pairs)) == made["answer"]
    assert min(a.distance(b) for a in paths for b in paths if a is not b) > 1.48


def test_every_format_gives_the_same_field(cli, shared):
    parcel = shared / "cases/sites/parcel.json"
    polygon = max(shapely.get_parts(shapely.from_geojson(parcel.read_text())), key=shapely.area)
    names = (parcel, *earth.in_every_format(shapely.force_2d(polygon)))
    assert len({cli(f"maze --boundary {name} --seed 1 -o x.json")["id"] for name in names}) == 1


def test_obstacles_come_from_holes_or_inner_polygons(cli):
    names = earth.in_every_format(HERE.degrees(FARM))
    assert len({cli(f"maze --boundary {name} --seed 1 -o x.json")["id"] for name in names}) == 1
    assert len(shapely.from_wkt(saved("x.json")["request"]["boundary"]).interiors) == 1


def test_the_design_needs_no_boundary_file_again(cli, farm):
    cli(f"generate {farm} {HERE.gate(0, -38)} --exit-within 60m --checkpoints 3 -o x.pdf")
    Path("site.geojson").unlink()
    cli("render x.json -o again.geojson")
    assert Path("again.geojson").read_bytes() == Path("x.geojson").read_bytes()


def test_the_plan_lies_along_the_longest_side_unless_told(cli):
    field = shapely.affinity.rotate(shapely.box(0, 0, 90, 40), 30)
    made = cli(f"maze --boundary {HERE.write(field)} -o x.csv")
    assert (made["width_mm"], made["height_mm"]) == pytest.approx((90_000, 40_000), abs=30)
    made = cli("maze --boundary site.geojson --bearing 0 -o y.csv")
    assert made["width_mm"] == pytest.approx(1000 * np.ptp(field.bounds[::2]), abs=30)


GATES = [(58, -5), (-20, -37)]


def test_a_mazes_gates_are_its_start_and_finish(cli, farm):
    cli(f"maze {farm} {' '.join(HERE.gate(*at) for at in GATES)} -o x.geojson")
    ends = HERE.read("x.geojson", "entrance")
    assert max(shapely.distance([ends["Start"], ends["Finish"]], shapely.points(GATES))) < 5


@pytest.mark.parametrize("flags", ["", "--style line --paths 4", "--cells hex --wall-width 50cm"])
def test_a_path_inside_the_boundary_joins_every_entrance_to_the_gates(cli, farm, flags):
    made = cli(f"generate {farm} {flags} {' '.join(HERE.gate(*at) for at in GATES)} -o x.geojson")
    cut, ends = HERE.whole("x.geojson", "corridor"), HERE.read("x.geojson", "entrance")
    assert cut.geom_type == "Polygon"
    assert cut.difference(FARM).area < 0.1
    openings = shapely.get_parts(cut.intersection(FARM.exterior.buffer(0.5)))
    assert len(openings) == len(GATES)
    assert all(min(shapely.distance(openings, shapely.Point(gate))) < 2 for gate in GATES)
    # Within the path round the field, the lines are apart and give the key.
    within = shapely.Polygon(cut.exterior).buffer(-1.6)
    lines = [it for it in shapely.get_parts(cut.intersection(within)) if it.area > 5]
    pairs = [sorted(int(n) for n, at in ends.items() if it.distance(at) < 1.5) for it in lines]
    assert " ".join(f"{a}-{b}" for a, b in sorted(pairs)) == made["answer"]


def longest_walk(name):
    """By networkx, on the written lines."""
    lines = [it for kind in ("centre line", "escape") for it in HERE.read(name, kind).values()]
    graph, lines = networkx.Graph(), shapely.segmentize(lines, 0.25)
    points, owners = shapely.get_coordinates(lines, return_index=True)
    steps = np.flatnonzero(owners[1:] == owners[:-1])
    for one, other in [*zip(steps, steps + 1, strict=True), *KDTree(points).query_pairs(0.13)]:
        graph.add_edge(one, other, weight=math.dist(points[one], points[other]))
    doors = shapely.dwithin(HERE.whole(name, "boundary").exterior, shapely.points(points), 0.01)
    walks = networkx.multi_source_dijkstra_path_length(graph, np.flatnonzero(doors).tolist())
    assert len(walks) == len(graph)
    return max(walks.values())


@pytest.mark.parametrize("command", ["generate", "maze"])
def test_exits_shorten_the_walk_out_and_leave_the_answer(cli, farm, command):
    plain, safe = (
        cli(f"{command} {farm} -o a.geojson"),
        cli(f"{command} {farm} --exit-within 50m -o b.geojson"),
    )
    assert safe["answer"] == plain["answer"]
    cli("render a.json --exit-within 50m -o c.geojson")  # Passages can be added to any design.
    assert longest_walk("c.geojson") < 50.6
    assert longest_walk("a.geojson") == pytest.approx(plain["longest_walk_out_m"], rel=0.01)
    assert longest_walk("b.geojson") == pytest.approx(safe["longest_walk_out_m"], abs=0.6)
    assert safe["longest_walk_out_m"] <= 50 < plain["longest_walk_out_m"]
    cut = HERE.whole("b.geojson", "corridor")
    assert cut.buffer(0.01).contains(HERE.whole("b.geojson", "escape"))
    assert cut.difference(FARM).area < 0.1
    assert not re.search("NFPA|compl|fire code", " ".join(safe["notes"]), re.IGNORECASE)
    assert "Raise --exit-within to" in cli.refuses(f"{command} {farm} --exit-within 5m")


def test_checkpoints_are_spread_along_the_paths_and_on_the_public_map(cli, farm):
    made = cli(f"maze {farm} --checkpoints 6 --exit-within 60m -o x.pdf")
    posts, paths = HERE.read("x.geojson", "checkpoint"), HERE.whole("x.geojson", "centre line")
    assert list(posts) == list("123456")
    assert all(post.distance(paths) < 0.01 for post in posts.values())
    assert min(a.distance(b) for a in posts.values() for b in posts.values() if a is not b) > 18
    assert "x.map.pdf" in set(made["files"]) - set(made["secret_files"])
    printed = oracles.pdf_text("x.map.pdf")
    assert {"N", "Checkpoint", "Obstacle:", "Start", "E1"} <= set(printed.split())


@pytest.mark.parametrize("command", ["generate", "maze"])
def test_mowing_covers_every_path_and_no_crop_and_keeps_the_deck_in_the_field(cli, farm, command):
    made = cli(f"{command} {farm} --exit-within 70m -o x.pdf")
    track = etree.parse("x.gpx").findall("{*}trk")[0]
    route = HERE.track("x.gpx")
    assert route.length == pytest.approx(made["mowing_route_m"], rel=1e-3)
    assert f"{route.length:.0f} m" in track.findtext("{*}name")
    lines = HERE.whole("x.geojson", "centre line", "escape")
    assert lines.difference(route.buffer(0.05)).intersection(FARM.buffer(-0.8)).length < 0.1
    assert route.difference(lines.buffer(0.05)).length < 0.1
    assert route.buffer(0.75).difference(FARM).area < 0.01


def test_gdal_opens_every_map_and_finds_it_in_one_place(cli, farm, program):
    cli(f"generate {farm} --exit-within 60m --checkpoints 2 -o x.pdf")
    cli("render x.json -o x.zip")
    cli("render x.json --layout field -o x.dxf")
    west, south, east, north = HERE.degrees(FARM).bounds
    for name in ("x.geojson", "x.kml", "x.gpx", "/vsizip/x.zip", "x.dxf"):
        done = subprocess.run(
            [program("ogrinfo"), "-ro", "-al", "-so", name],
            capture_output=True,
            text=True,
            check=True,
        )
        assert "ERROR" not in done.stderr
        extents = re.findall(r"Extent: \((.*), (.*)\) - \((.*), (.*)\)", done.stdout)
        x, y = np.array(extents, float).reshape(-1, 2).T
        if name == "x.dxf":
            system = ezdxf.readfile(name).header.custom_vars.get("CRS")
            x, y = Transformer.from_crs(system, "EPSG:4326", always_xy=True).transform(x, y)
        within = 1e-4 if name == "x.dxf" else 5e-5
        assert (x.min(), y.min(), x.max(), y.max()) == pytest.approx(
            (west, south, east, north), abs=within
        )


def test_a_located_dxf_has_its_crossings_on_the_earth(cli):
    cli("generate --preset field --width 60m --height 50m --overpass 0.1 --origin 48,11 -o x.dxf")
    drawing = ezdxf.readfile("x.dxf")
    assert drawing.header.custom_vars.get("CRS") == "EPSG:32632"
    back = Transformer.from_crs("EPSG:32632", "EPSG:4326", always_xy=True).transform
    crossings, texts = HERE.read("x.geojson", "crossing"), drawing.query('TEXT[layer=="crossings"]')
    assert len(texts) == len(crossings) > 0
    for text in texts:
        at = HERE.metres(shapely.Point(back(*text.dxf.insert.vec2)))
        assert at.distance(crossings[text.dxf.text]) < 0.01


def test_a_field_across_the_antimeridian_is_valid_and_can_be_read_back(cli):
    cli("maze --preset field --width 60m --height 30m --origin=-17,179.9998 -o x.pdf")
    cli("maze --preset field --width 30m --height 30m --origin=-17,180 -o y.gpx")
    for name in ("x.gpx", "y.gpx"):
        longitudes = [float(lon) for lon in etree.parse(name).xpath("//@lon")]
        assert -180 <= min(longitudes) < max(longitudes) < 180
    halves = [f for f in saved("x.geojson")["features"] if f["properties"]["kind"] == "boundary"]
    Path("cut.json").write_text(json.dumps({"type": "FeatureCollection", "features": halves}))
    assert cli("maze --boundary cut.json -o z.csv")["width_mm"] == pytest.approx(60_000, abs=5)


@pytest.mark.parametrize("command", ["generate", "maze"])
def test_a_mask_with_a_pond_lies_on_the_field(cli, command):
    oracles.draw_mask(
        "m.png",
        (600, 400),
        ("ellipse", (0, 0, 599, 399), True),
        ("ellipse", (300, 150, 400, 250), False),
    )
    cli(f"{command} --width 120m --height 80m --origin 48,11 --mask m.png -o x.geojson")
    assert HERE.whole("x.geojson", "corridor").distance(shapely.Point(70, -40)) > 10
    edge = shapely.box(0, -80, 120, 0).exterior
    assert all(edge.distance(at) < 0.01 for at in HERE.read("x.geojson", "entrance").values())


def test_labels_never_collide_on_a_crowded_plan(cli):
    cli("generate --preset field --width 200m --height 130m --paths all -o x.pdf")
    boxes = oracles.text_boxes("x.pdf")
    assert len(boxes) > 500
    assert oracles.overlapping(boxes, 0.8) == 0


def geojson(*shapes):
    Path("bad.geojson").write_text(
        shapely.to_geojson(HERE.degrees(shapely.GeometryCollection(shapes)))
    )
    return "bad.geojson"


def written(name, text):
    Path(name).write_text(text)
    return name


def without_its_projection():
    earth.write_shapefile(HERE.degrees(FARM), "bad", "EPSG:25832")
    Path("bad.prj").unlink()
    return "bad.shp"


def bomb():
    with zipfile.ZipFile("bad.kmz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("doc.kml", bytes(51_000_000))
    return "bad.kmz"


LINK = "<kml><NetworkLink><Link><href>site.kml</href></Link></NetworkLink></kml>"
ENTITY = '<!DOCTYPE kml [<!ENTITY x SYSTEM "site.kml">]><kml>&x;</kml>'


@pytest.mark.parametrize(
    ("boundary", "cause"),
    [
        (lambda: geojson(shapely.Polygon([(0, 0), (90, 90), (90, 0), (0, 90)])), "crosses itself"),
        (lambda: geojson(*shapely.points([(0, 0), (50, 5)])), "encloses nothing"),
        (lambda: geojson(FARM, shapely.box(200, 0, 260, 60)), "2 fields"),
        (lambda: geojson(shapely.LineString([(0, 0), (50, 5), (99, 0)])), "does not return"),
        (lambda: geojson(shapely.box(0, 0, 4, 3)), "too short"),
        (without_its_projection, ".prj"),
        (bomb, "unpacks past the limit"),
        (lambda: written("bad.kml", LINK), "never read"),
        (lambda: written("bad.kml", ENTITY), "DOCTYPE"),
        (lambda: written("bad.geojson", '{"type": "Polygon", "coordinates": [[[1'), "damaged"),
        (lambda: written("bad.zip", "PK"), "damaged"),
        (lambda: written("bad.png", ""), "not a map"),
        (lambda: f"{geojson(FARM)} {HERE.gate(0, 300)}", "from the field's edge"),
        (lambda: f"{geojson(FARM)} --width 50m", "Leave out --width"),
    ],
)
def test_a_bad_boundary_is_refused_before_any_annealing(cli, monkeypatch, boundary, cause):
    monkeypatch.setattr("labyrinth.jobs.make.seed_or_fresh", None)
    assert cause in cli.refuses(f"generate --boundary {boundary()}")


def test_a_map_is_no_mask(cli, farm):
    assert "--boundary" in cli.refuses("generate --mask site.geojson")


@pytest.mark.parametrize("figure", ["--aerial text:HEY", "--reveal cat", "--mask text:CORN"])
def test_a_field_with_no_dimensions_grows_for_its_figure(cli, figure):
    assert cli(f"maze --preset corn {figure} --seed 1 -o x.csv")["cols"] > 30


@pytest.mark.parametrize("command", ["walk", "maze --cells polar --rings 4 --seed 1"])
def test_round_centre_lines_are_true_arcs_in_dxf(cli, command):
    made = cli(f"{command} --preset field -o x.dxf")
    lines = ezdxf.readfile("x.dxf").modelspace().query('LWPOLYLINE[layer=="centre lines"]')
    parts = [part for line in lines for part in line.virtual_entities()]
    arcs = [part.dxf for part in parts if part.dxftype() == "ARC"]
    bent = sum(it.radius * math.radians((it.end_angle - it.start_angle) % 360) for it in arcs)
    straight = sum(it.dxf.start.distance(it.dxf.end) for it in parts if it.dxftype() == "LINE")
    assert bent > straight
    assert bent + straight == pytest.approx(made["path_length_m"], rel=1e-4)


def test_the_way_to_a_walk_turns_aside_for_a_pond(cli):
    pond = shapely.Point(0, -18).buffer(6)
    field = shapely.Polygon([(-20, -35), (20, -35), (22, 10), (20, 35), (-20, 35), (-22, 10)])
    cli(f"walk --boundary {HERE.write(field.difference(pond))} --bearing 0 -o x.geojson")
    assert field.exterior.distance(HERE.whole("x.geojson", "entrance")) < 0.01
    assert HERE.whole("x.geojson", "centre line").distance(pond) > 0.75
    assert HERE.whole("x.geojson", "entrance").distance(shapely.Point(0, -35)) > 6
