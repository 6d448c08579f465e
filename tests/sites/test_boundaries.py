"""What the shapes in a map file mean."""

import json
import re
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
import shapefile
import shapely
from shapely import LineString, Point, Polygon, box

from labyrinth.base import files, notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.layout.field.boundary import read_boundary
from tests.commands import saved
from tests.sites import earth

HERE = earth.Local(52, -1)
FIELD, POND, WOOD = box(0, 0, 120, 90), box(40, 30, 70, 50), box(100, 30, 160, 60)
WEST, EAST = box(0, 0, 60, 90), box(60, 0, 120, 90)
ELL = Polygon([(0, 0), (120, 0), (120, 40), (50, 40), (50, 90), (0, 90)])
STRIPS = [box(0, y, 120, y + 6) for y in range(0, 36, 6)]
RING = list(FIELD.exterior.coords)

pytestmark = pytest.mark.usefixtures("cli")  # for its folder


def written(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def kml(*shapes, **folders):
    def placed(held):
        return [
            (it[0], HERE.degrees(it[1])) if type(it) is tuple else HERE.degrees(it) for it in held
        ]

    return written(
        "a.kml", earth.kml(*placed(shapes), **{k: placed(v) for k, v in folders.items()})
    )


def gpx(body):
    spaces = 'xmlns="http://www.topografix.com/GPX/1/1" xmlns:g="http://www.garmin.com/x"'
    return written("a.gpx", f'<gpx version="1.1" {spaces}>{body}</gpx>')


def tags(tag, points, inner=""):
    degrees = shapely.get_coordinates(HERE.degrees(shapely.points(points)))
    return "".join(f'<{tag} lat="{y}" lon="{x}">{inner}</{tag}>' for x, y in degrees)


def read(name, *parcels):
    """The land in metres, and the summary."""
    with notes.collected() as said:
        land = shapely.from_wkt(read_boundary(Path(name), parcels, imperial=False)[0])
    return HERE.metres(land), " ".join(said)


def gives(name, expected, *parcels, within=0.1):
    land, said = read(name, *parcels)
    assert land.symmetric_difference(expected).area < within
    return said


def refusal(name, *parcels):
    with pytest.raises(LabyrinthError) as error:
        read(name, *parcels)
    return str(error.value)


def test_a_closed_line_is_an_outline_and_the_summary_gives_areas():
    said = gives(kml(("Edge", LineString(RING)), ("Pool", POND)), FIELD - POND)
    assert "'Edge', 1.08 ha" in said
    assert "'Pool' (600 sq m)" in said


@pytest.mark.parametrize("wood", [WOOD, ("Long Wood", box(100, 30, 900, 60))])
def test_what_lies_across_the_edge_is_an_obstacle(wood):
    assert "600 sq m" in gives(kml(wood, FIELD), FIELD - WOOD)


@pytest.mark.parametrize("wood", [box(100, 30, 400, 160), box(-200, 70, 300, 150)])
def test_a_large_wood_with_no_name_is_not_taken_for_the_field(wood):
    name = kml(FIELD, wood)
    gives(name, FIELD - wood, re.search(r"'(.)' \(1.08", refusal(name))[1])


@pytest.mark.parametrize("command", ["generate", "maze", "maze --cells hex", "walk"])
def test_no_entrance_or_exit_opens_onto_a_wood(cli, command):
    woods = [("Wood", it) for it in (box(-20, -20, 90, 8), box(-20, 60, 30, 120), WOOD)]
    name, exits = kml(FIELD, *woods), "--exit-within 90m" * (command != "walk")
    cli(f"{command} --boundary {name} --bearing 0 --path-width 2m {exits} --seed 1 -o x.geojson")
    doors = HERE.whole("x.geojson", "entrance", "exit")
    assert min(doors.distance(wood) for _, wood in woods) > 1
    assert all(FIELD.exterior.distance(door) < 0.01 for door in shapely.get_parts(doors))
    cli("render x.json -o y.geojson")
    assert Path("y.geojson").read_bytes() == Path("x.geojson").read_bytes()


def test_an_open_line_in_the_field_is_kept_clear_and_points_are_named():
    ditch = LineString([(-20, 40), (60, 45)])
    land, said = read(kml(FIELD, ("Ditch", ditch), Point(5, 5), Point(90, 9), Point(9, 70)))
    assert land.distance(ditch) > 0.1
    assert "'Ditch'" in said
    assert "3 single points" in said


def test_a_field_that_is_cut_apart_says_what_is_lost():
    land, said = read(kml(FIELD, box(80, -10, 84, 100)))
    assert land.area == pytest.approx(80 * 90)
    assert "3,240 sq m of it is left without paths" in said


def test_several_fields_are_listed_and_chosen():
    name = kml(("West", WEST), ("East", EAST), box(200, 0, 300, 80), box(10, 10, 20, 20))
    assert "'West' (0.54 ha), 'East' (0.54 ha), '1' (0.80 ha)" in refusal(name)
    assert "Left out of the map: 'East' (0.54 ha)" in gives(
        name, WEST - box(10, 10, 20, 20), "west"
    )
    gives(name, FIELD - box(10, 10, 20, 20), "West", "East")
    gives(name, box(200, 0, 300, 80), "1")
    assert "do not all touch" in refusal(name, "West", "1")
    assert "one of: 'West'" in refusal(name, "North")


def test_fields_of_one_name_and_fields_within_a_farm_can_be_told_apart():
    name = kml(("Untitled", WEST), ("Untitled", EAST), ("Farm", FIELD.buffer(10)))
    assert "3 fields" in refusal(name)
    gives(name, EAST, "Untitled 2")


def test_an_outline_that_is_drawn_twice_gives_the_ground_in_both():
    again = shapely.affinity.translate(FIELD, 1, 1)
    assert "again" in gives(kml(FIELD, again), FIELD & again)


def test_worked_strips_are_no_obstacles():
    assert "folder 'Sections'" in gives(kml(Boundaries=[FIELD], Sections=STRIPS), FIELD)
    name = kml(Grenze=[("Top", FIELD)], Bearbeitet=STRIPS, Teich=[box(40, 50, 70, 70)])
    assert "'Bearbeitet' (6 shapes)" in refusal(name)
    gives(name, FIELD, "Grenze")
    gives(name, FIELD - box(40, 50, 70, 70), "Grenze", "Teich")
    gives(name, FIELD - box(40, 50, 70, 70), "Top")


def test_a_garmin_route_keeps_its_shaping_points():
    first, second, *shaping, last, _ = ELL.exterior.coords
    more = f"<extensions><g:RoutePointExtension>{tags('g:rpt', shaping)}</g:RoutePointExtension>"
    stops = tags("rtept", [first]) + tags("rtept", [second], f"{more}</extensions>")
    gives(gpx(f"<rte>{stops}{tags('rtept', [last, first])}</rte>"), ELL)


@pytest.mark.parametrize(
    "walk",
    [
        [*RING, (30, 0.5)],
        [(-40, -40), (-1, -1), *RING[3:], *RING[1:4]],  # from the car
        [*RING, *box(-0.5, -0.5, 120.5, 90.5).exterior.coords],  # twice round
        RING[:-1],
    ],
)
def test_a_walk_may_overshoot_or_stop_short(walk):
    steps = LineString(walk).segmentize(5).coords
    parts = (f"<trkseg>{tags('trkpt', part)}</trkseg>" for part in (steps[:20], steps[20:]))
    land, _ = read(gpx(f"<trk>{''.join(parts)}</trk>"))
    assert FIELD.buffer(0.51, join_style="mitre").contains(land)
    assert land.contains(FIELD.buffer(-0.51))


def test_a_tracks_segments_may_be_the_field_and_its_pond():
    walks = (it.exterior.segmentize(4).coords[:-3] for it in (FIELD, POND))
    parts = "".join(f"<trkseg>{tags('trkpt', walk)}</trkseg>" for walk in walks)
    text = Path(gpx(f"<!--{' ' * 2000}--><trk>{parts}</trk>")).read_text()
    Path("a.gpx").write_text(f'<?xml version="1.0" encoding="UTF-16"?>{text}', "utf-16")
    assert "A gap of 12 m" in gives("a.gpx", FIELD - POND)


@pytest.mark.parametrize(("old", "new"), [('"Polygon"', '"Polygon."'), ("[[[", '[[["n/a", ')])
def test_a_damaged_shape_is_not_passed_over(old, new):
    field, pond = (shapely.to_geojson(HERE.degrees(it)) for it in (FIELD, POND))
    shapes = (json.loads(it) for it in (field.replace(old, new), pond))
    features = [{"type": "Feature", "properties": {}, "geometry": it} for it in shapes]
    text = json.dumps({"type": "FeatureCollection", "features": features})
    assert "damaged" in refusal(written("a.geojson", text))


def test_kml_rings_may_share_an_inner_boundary_or_stand_alone():
    land = FIELD - POND - box(5, 5, 15, 15)
    text = Path(kml(land)).read_text().replace("</innerBoundaryIs><innerBoundaryIs>", "")
    gives(written("b.kml", text), land)
    text = Path(kml(FIELD, POND.exterior)).read_text()
    gives(written("b.kml", text), FIELD - POND)


def test_edges_that_nearly_meet_are_joined():
    ends = [((1, 0), (122, 0)), ((120, 90), (120, -1)), ((0, 90), (119, 90)), ((0, 1), (0, 89))]
    gives(kml(*map(LineString, ends), POND), FIELD - POND, within=2)


def test_a_pond_is_not_the_field_when_the_edges_fail_to_meet():
    name = kml(*(LineString(RING[n : n + 2]) for n in range(3)), POND)
    assert "--parcel '1'" in refusal(name)
    gives(name, POND, "1")


def test_corners_may_be_waypoints_with_an_obstacle_among_them():
    named = [("Corner", ELL), ("Tank", box(10, 10, 20, 20))]
    body = "".join(
        tags("wpt", [at], f"<name>{name} {n}</name>")
        for name, shape in named
        for n, at in enumerate(shape.exterior.coords[:-1])
    )
    gives(gpx(body), ELL - box(10, 10, 20, 20))
    assert "in order" in refusal(gpx(tags("wpt", [RING[n] for n in (0, 2, 1, 3)])))
    assert "2 fields" in refusal(kml(*shapely.points(RING[:-1]), POND))


@pytest.mark.parametrize(
    ("heading", "row", "point"),
    [
        ("lat,lon", "{y},{x}", "."),
        ("My field\n\nName;Longitude (deg);Latitude (deg)", "#1;{x};{y}", ","),
        ("X\tY\tZ", "{x}\t{y}\t0", "."),
        ("GPS_Lat, GPS_Long", "{y} N, {west}° W", "."),
    ],
)
def test_corners_may_be_rows_of_a_table(heading, row, point):
    rows = (row.format(x=x, y=y, west=-x) for x, y in HERE.degrees(ELL).exterior.coords[:-1])
    gives(written("a.csv", "\n".join([heading, *rows]).replace(".", point)), ELL)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("52,-1\n52,-1.001\n52.001,-1", "'latitude' and 'longitude'"),
        ("lat,lon\n52,-1\n52,west", "line 3"),
        ("lat,lon\n52,1,-1,2", "more cells"),
        ("x,y\n500000,5000000\n500100,5000000\n500000,5000100", "not longitude and latitude"),
        ("x,y\n0,0\n80,0\n80,60\n0,60", "in degrees"),
    ],
)
def test_a_table_is_never_guessed_at(text, cause):
    assert cause in refusal(written("a.csv", text))


def test_a_deleted_record_does_not_count_and_a_shp_may_come_alone():
    with shapefile.Writer("a") as writer:
        writer.field("name", "C", 8)
        for name, shape in (("old", FIELD.buffer(50)), ("new", FIELD)):
            writer.poly([HERE.degrees(shape).exterior.coords[::-1]])
            writer.record(name)
    Path("a.dbf").write_bytes(Path("a.dbf").read_bytes().replace(b" old", b"*old"))
    gives("a.shp", FIELD)
    Path("a.dbf").unlink()
    Path("a.shx").unlink()
    gives("a.shp", FIELD, "2")
    assert not Path("a.shx").exists()


def test_kml_as_programs_write_it():
    text = Path(kml(FIELD)).read_text()
    gives(
        written("b.kml", text.replace("<Document>", '<Document xsi:schemaLocation="a b">')), FIELD
    )
    sides = "<north>53</north><south>51</south><east>0</east><west>-2</west>"
    photo = f"<GroundOverlay><LatLonBox>{sides}</LatLonBox></GroundOverlay></Document>"
    gives(written("b.kml", text.replace("</Document>", photo)), FIELD)
    with zipfile.ZipFile("a.kmz", "w") as archive:
        link = "<NetworkLink><Link><href>layers/a.kml</href></Link></NetworkLink>"
        archive.writestr("doc.kml", earth.kml().replace("<Document>", f"<Document>{link}"))
        archive.writestr("layers/a.kml", text)
    gives("a.kmz", FIELD)


@pytest.mark.parametrize("suffix", ["geojson", "kml", "zip"])
def test_our_own_maps_give_their_boundary_back(cli, suffix):
    cli(f"maze --boundary {kml(FIELD, POND)} --exit-within 80m -o x.{suffix}")
    gives(f"x.{suffix}", FIELD - POND)


def test_a_field_that_is_too_large_is_told_in_km(cli):
    assert "21.0 km by 15.0 km" in cli.refuses(f"maze --boundary {kml(box(0, 0, 21e3, 15e3))}")
    assert "3 km by 2 km" in cli.refuses(f"maze --boundary {kml(box(0, 0, 3e3, 2e3))}")


def test_many_points_are_simplified_to_the_safe_side():
    edge, shore = earth.noisy_circle(20_000), earth.noisy_circle(5_000, 15)
    land, _ = read(kml(LineString(edge), Polygon(shore)))
    assert shapely.get_num_coordinates(land) < 3_000
    assert not land.buffer(-1e-3).intersects(shapely.MultiLineString([edge, shore]))
    assert land.area > 0.94 * np.pi * (60**2 - 15**2)
    gives(kml(ELL.segmentize(0.1)), ELL)
    assert "100,000 points" in refusal(kml(FIELD.segmentize(0.004)))


@pytest.mark.parametrize(
    ("place", "system", "is_rough"),
    [((42, -93.6), 26715, True), ((52, -1), 27700, True), ((48, 11), 25832, False)],
)
def test_a_rough_datum_shift_is_told(place, system, is_rough):
    earth.write_shapefile(earth.Local(*place).degrees(FIELD), "a", f"EPSG:{system}")
    assert ("only to within" in read("a.shp")[1]) == is_rough


def test_the_chosen_field_is_kept_in_the_design(cli):
    name = kml(("West", WEST), ("East", EAST))
    made = cli(f"maze --preset corn --boundary {name} --parcel East --exit-within 100m -o x.pdf")
    assert any("'East', 0.54 ha" in line for line in made["notes"])
    assert " ft" not in " ".join(made["notes"])
    assert saved("x.json")["request"]["boundary"].startswith("POLYGON")
    Path(name).unlink()
    cli("render x.json -o again.csv")
    assert Path("again.csv").read_bytes() == Path("x.stakes.csv").read_bytes()


@pytest.mark.parametrize("suffix", ["geojson", "kml", "gpx", "shp", "gpkg", "dxf"])
def test_a_file_that_names_another_is_not_followed(suffix):
    other = Path(HERE.write(FIELD)).absolute()
    layer = f'<OGRVRTLayer name="site"><SrcDataSource>{other}</SrcDataSource></OGRVRTLayer>'
    assert refusal(written(f"a.{suffix}", f"<OGRVRTDataSource>{layer}</OGRVRTDataSource>"))


def test_no_host_is_asked_for_a_coordinate_system():
    asked = []

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        link = {"type": "link", "properties": {"href": f"http://127.0.0.1:{server.server_port}/"}}
        text = json.dumps(HERE.degrees(FIELD).__geo_interface__ | {"crs": link})
        said = refusal(written("a.geojson", text))
        server.shutdown()
    assert "never read" in said
    assert not asked


def test_reading_is_confined_like_any_other():
    with files.confined_to(Path("uploads").absolute()):
        assert "only uploaded files" in refusal(kml(FIELD))
