"""Fields in metres east and north of a place, by a projection that the package does not use."""

import json
import zipfile
from pathlib import Path

import numpy as np
import shapefile
import shapely
from pyproj import CRS, Transformer

from tests.commands import saved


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
