"""Fields in metres east and north of a place, by a projection that the package does not use."""

import csv
import json
import re
import zipfile
from pathlib import Path

import ezdxf
import numpy as np
import pyogrio.raw
import shapefile
import shapely
from lxml import etree
from pyproj import CRS, Transformer

from tests.commands import saved

TAPE = r"(\w+): ([0-9.]+) m"


class Local:
    def __init__(self, latitude=48.0, longitude=11.0):
        system = f"+proj=tmerc +lat_0={latitude} +lon_0={longitude} +ellps=WGS84"
        self._forth = Transformer.from_crs("EPSG:4326", system, always_xy=True)

    def metres(self, shape):
        return shapely.transform(shape, lambda at: np.column_stack(self._forth.transform(*at.T)))

    def degrees(self, shape):
        def back(points):
            return np.column_stack(self._forth.transform(*points.T, direction="INVERSE"))

        return shapely.transform(shape, back)

    def write(self, shape, name="site.geojson"):
        Path(name).write_text(shapely.to_geojson(self.degrees(shape)))
        return name

    def gate(self, x, y):
        point = self.degrees(shapely.Point(x, y))
        return f"--gate={point.y:.8f},{point.x:.8f}"

    def read(self, name, kind):
        return {
            f"{feature['properties']['name']}" + "'" * index * (kind == "boundary"): self.metres(
                shapely.geometry.shape(feature["geometry"])
            )
            for index, feature in enumerate(saved(name)["features"])
            if feature["properties"]["kind"] == kind
        }

    def track(self, name):
        """The first track of a GPX file."""
        segments = etree.parse(name).find("{*}trk").findall("{*}trkseg")
        lines = [[(float(at.get("lon")), float(at.get("lat"))) for at in it] for it in segments]
        return self.metres(shapely.MultiLineString(lines))

    def whole(self, name, *kinds):
        return shapely.union_all([it for kind in kinds for it in self.read(name, kind).values()])


def random_field(random, area):
    """A crooked field of about this many square metres, with up to two ponds."""
    angles = (np.arange(9) + random.uniform(-0.35, 0.35, 9)) * 2 * np.pi / 9
    corners = random.uniform(0.7, 1.1, 9)[:, None] * np.column_stack(
        [np.cos(angles), np.sin(angles)]
    )
    field = shapely.affinity.scale(shapely.Polygon(corners), random.uniform(1, 1.8), 1)
    for _ in range(random.integers(3)):
        pond = shapely.Point(random.uniform(-0.3, 0.3, 2)).buffer(random.uniform(0.04, 0.15), 3)
        field = field.difference(pond)
    scale = (area / field.area) ** 0.5
    field = shapely.affinity.scale(field, scale, scale, origin=(0, 0))
    return shapely.affinity.rotate(field, random.uniform(0, 180), origin=(0, 0))


def _rings(polygon):
    return [np.array(ring.coords) for ring in (polygon.exterior, *polygon.interiors)]


def as_kml(polygon):
    """Each ring is a polygon of its own, as people draw obstacles in Google Earth."""
    marks = "".join(
        "<Placemark><Polygon><outerBoundaryIs><LinearRing><coordinates>\n"
        + " ".join(f"{x},{y},0" for x, y in ring.tolist())
        + "\n</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>"
        for ring in _rings(polygon)[::-1]
    )
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{marks}</Document></kml>'


def as_gpx(polygon):
    tracks = "".join(
        "<trk><trkseg>"
        + "".join(f'<trkpt lat="{y}" lon="{x}"/>' for x, y in ring[:-1].tolist())
        + "</trkseg></trk>"
        for ring in _rings(polygon)
    )
    return f'<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">{tracks}</gpx>'


def write_shapefile(polygon, stem, system=None):
    project = Transformer.from_crs("EPSG:4326", system or "EPSG:4326", always_xy=True).transform
    with shapefile.Writer(stem) as writer:
        writer.field("name", "C")
        writer.poly([np.column_stack(project(*ring.T)).tolist() for ring in _rings(polygon)])
        writer.record("field")
    if system:
        Path(f"{stem}.prj").write_text(CRS(system).to_wkt("WKT1_ESRI"))


def in_every_format(polygon):
    """The names of files that all hold this polygon of longitudes and latitudes."""
    feature = {"type": "Feature", "properties": None, "geometry": polygon.__geo_interface__}
    Path("a.geojson").write_text(json.dumps(feature, indent=1), "utf-8-sig", newline="\r\n")
    Path("b.KML").write_text(as_kml(polygon))
    Path("c.gpx").write_text(as_gpx(polygon))
    with zipfile.ZipFile("d.kmz", "w") as archive:
        archive.writestr("doc.kml", as_kml(polygon))
    write_shapefile(polygon, "e")
    write_shapefile(polygon, "f", "EPSG:25832")
    with zipfile.ZipFile("g.zip", "w") as archive:
        for path in Path().glob("f.*"):
            archive.write(path, f"export/{path.name.upper()}")
    return "a.geojson", "b.KML", "c.gpx", "d.kmz", "e.shp", "f.shp", "g.zip"


def kml(*shapes, **folders):
    """Each shape is a geometry in degrees, or its name and that."""

    def points(line):
        return f"<coordinates>{' '.join(f'{x},{y}' for x, y in line.coords)}</coordinates>"

    def placemark(shape):
        name, shape = shape if isinstance(shape, tuple) else ("", shape)
        if shape.geom_type != "Polygon":
            inner = points(shape)
        else:
            rings = [("outer", shape.exterior), *(("inner", it) for it in shape.interiors)]
            inner = "".join(
                f"<{side}BoundaryIs><LinearRing>{points(ring)}</LinearRing></{side}BoundaryIs>"
                for side, ring in rings
            )
        tag = shape.geom_type
        return f"<Placemark><name>{name}</name><{tag}>{inner}</{tag}></Placemark>"

    body = "".join(map(placemark, shapes)) + "".join(
        f"<Folder><name>{name}</name>{''.join(map(placemark, held))}</Folder>"
        for name, held in folders.items()
    )
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{body}</Document></kml>'


FORMS = ("polygon", "line", "track", "edges")
FORMATS = ("geojson", "kml", "kmz", "gpx", "shp", "gpkg", "json", "dxf", "csv")


def drawn_as(form, ring, random):
    """A ring in metres, in one of the ways that people record it."""
    corners = np.array(ring.coords)
    if form == "edges":
        edges = [corners[n : n + 2][:: random.choice([1, -1])] for n in range(len(corners) - 1)]
        return [shapely.LineString(edges[n]) for n in random.permutation(len(edges))]
    if form == "track":  # It goes on past its start.
        steps = np.array(ring.segmentize(2).coords)[:-1]
        return [shapely.LineString(np.vstack([steps, steps[: len(steps) // 8]]))]
    return [shapely.Polygon(ring) if form == "polygon" else shapely.LineString(corners)]


def write_map(shapes, suffix):
    """Shapes of one type in degrees. Formats that are usually projected are written in UTM."""
    path, (east, north) = Path(f"map.{suffix}"), shapes[0].centroid.coords[0]
    utm = CRS((32601 if north > 0 else 32701) + int((east + 180) // 6))
    project = Transformer.from_crs("EPSG:4326", utm, always_xy=True).transform
    projected = shapely.transform(shapes, lambda at: np.column_stack(project(*at.T)))
    if suffix == "geojson":
        path.write_text(shapely.to_geojson(shapely.GeometryCollection(shapes)))
    elif suffix == "kml":
        path.write_text(kml(*shapes))
    elif suffix == "kmz":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("doc.kml", kml(*shapes))
    elif suffix == "gpx":
        tracks = (
            "".join(f'<trkpt lat="{y}" lon="{x}"/>' for x, y in shapely.get_coordinates(it))
            for it in shapes
        )
        body = "".join(f"<trk><trkseg>{it}</trkseg></trk>" for it in tracks)
        path.write_text(
            f'<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">{body}</gpx>'
        )
    elif suffix == "csv":
        path.write_text("id;WKT\n" + "".join(f"{n};{it.wkt}\n" for n, it in enumerate(shapes)))
    elif suffix == "json":
        kind, key = ("Polygon", "rings") if shapes[0].area else ("Polyline", "paths")
        features = [
            {"attributes": {}, "geometry": {key: [shapely.get_coordinates(it).tolist()]}}
            for it in projected
        ]
        about = {"geometryType": f"esriGeometry{kind}", "spatialReference": {"wkid": utm.to_epsg()}}
        path.write_text(json.dumps(about | {"fields": [], "features": features}))
    elif suffix == "dxf":
        drawing = ezdxf.new()
        for shape in projected:
            drawing.modelspace().add_lwpolyline(shapely.get_coordinates(shape).tolist())
        drawing.saveas(path)
        path.with_suffix(".prj").write_text(utm.to_wkt("WKT1_ESRI"))
    else:
        about = {"geometry_type": shapes[0].geom_type, "crs": utm.to_string()}
        pyogrio.raw.write(str(path), shapely.to_wkb(projected), [], [], **about)
    return path.name


def noisy_circle(count, radius=60):
    """As a logger records it: each point is out by about 0.3 m."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    exact = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return exact + np.random.default_rng(count).normal(0, 0.3, exact.shape)


def where_tapes_meet(first, to_first, second, to_second):
    """On a plan whose y runs down: the place on the left, looking from the first mark on."""
    apart = abs(second - first)
    along = (to_first**2 - to_second**2 + apart**2) / (2 * apart)
    return first + (along - 1j * max(to_first**2 - along**2, 0) ** 0.5) * (second - first) / apart


def listed(name):
    """The places in a list of stakes."""
    rows = csv.DictReader(Path(name).read_text(encoding="utf-8").splitlines())
    return {it["stake"]: complex(float(it["from_left_m"]), float(it["from_top_m"])) for it in rows}


def set_by_tapes(text, pegs):
    """Do as a printed table of tape lengths in metres says. Of `pegs`, only the ends count."""
    last, apart = re.search(r"pegs A to (\w) in a straight line, ([0-9.]+) m", text).groups()
    first_peg, last_peg = pegs["A"], pegs[last]
    heading = (last_peg - first_peg) / abs(last_peg - first_peg)
    at = {chr(65 + n): first_peg + n * float(apart) * heading for n in range(ord(last) - 64)}
    for name, one, to_one, other, to_other in re.findall(rf"(\d+) {TAPE} {TAPE}", text):
        at[name] = where_tapes_meet(at[one], float(to_one), at[other], float(to_other))
    return at
