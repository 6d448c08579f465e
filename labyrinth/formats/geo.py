"""A field on the Earth: GeoJSON (RFC 7946), KML, GPX and shapefiles."""

import io
import json
import zipfile
from collections.abc import Iterator
from itertools import groupby
from typing import Any, BinaryIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np
import shapely
from pyproj import CRS
from shapely.affinity import translate
from shapely.geometry.polygon import orient

from labyrinth.base.arrays import Array
from labyrinth.geometry import curves
from labyrinth.geometry.earth import DECIMALS
from labyrinth.model.survey import Survey

_WRITTEN = (2000, 1, 1)  # A fixed date, so that the same field gives the same bytes.
_MOST_TRACK_POINTS = 10_000  # on a Garmin handheld
# Colours that stand out on aerial photographs, as RRGGBB.
_COLOURS = {
    "boundary": "ffff00",
    "corridor": "d2a05a",
    "centre line": "00e5ff",
    "route": "2060ff",
    "escape": "ff2020",
    "edging": "ff00ff",
    "entrance": "00ff40",
    "exit": "ff6060",
    "crossing": "c080ff",
    "checkpoint": "ff9900",
}


def write_geojson(survey: Survey, file: BinaryIO) -> None:
    found = [
        {
            "type": "Feature",
            "properties": {"kind": kind, "name": name},
            "geometry": shape.__geo_interface__,
        }
        for kind, name, shape in _features(survey)
    ]
    collection = {"type": "FeatureCollection", "name": survey.title, "features": found}
    file.write(json.dumps(collection, ensure_ascii=False).encode() + b"\n")


def write_kml(survey: Survey, file: BinaryIO) -> None:
    root = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = _named(root, "Document", survey.title)
    # Some tractors take a file's first coordinates for the field.
    found = sorted(_features(survey), key=lambda feature: feature[0] != "boundary")
    for kind in dict.fromkeys(kind for kind, _, _ in found):
        _add_style(document, kind)
    folders: dict[str, Element] = {}
    for kind, name, shape in found:
        if kind not in folders:
            folders[kind] = _named(
                document, "Folder", kind if kind in ("boundary", "edging") else f"{kind}s"
            )
        placemark = _named(folders[kind], "Placemark", name)
        SubElement(placemark, "styleUrl").text = "#" + kind.replace(" ", "-")
        geometry = SubElement(placemark, shape.geom_type)
        if shape.geom_type == "Polygon":
            for index, ring in enumerate((shape.exterior, *shape.interiors)):
                side = SubElement(geometry, "innerBoundaryIs" if index else "outerBoundaryIs")
                _coordinates(SubElement(side, "LinearRing"), ring)
        else:
            _coordinates(geometry, shape)
    _write_xml(root, file)


def _add_style(document: Element, kind: str) -> None:
    """Only the corridors are filled, and the ground shows through them."""
    blue_green_red = bytes.fromhex(_COLOURS[kind])[::-1].hex()
    style = SubElement(document, "Style", id=kind.replace(" ", "-"))
    icon, line, area = (SubElement(style, f"{part}Style") for part in ("Icon", "Line", "Poly"))
    for part, opacity in ((icon, "ff"), (line, "ff"), (area, "99")):
        SubElement(part, "color").text = opacity + blue_green_red
    SubElement(line, "width").text = "1" if kind == "corridor" else "3"
    SubElement(area, "fill").text = "1" if kind == "corridor" else "0"


def write_gpx(survey: Survey, file: BinaryIO) -> None:
    root = Element(
        "gpx", xmlns="http://www.topografix.com/GPX/1/1", version="1.1", creator="labyrinth"
    )
    _named(root, "metadata", survey.title)
    assert survey.anchor
    positions = survey.anchor.positions
    for kind, name, x, y, _ in survey.marks:
        waypoint = _named(root, "wpt", name)
        waypoint.attrib.update(_position(*positions(np.array([[x, y]]))[0]))
        SubElement(waypoint, "type").text = kind
    for name, lines in _tracks(survey):
        track = _named(root, "trk", name)
        for line in lines:
            segment = SubElement(track, "trkseg")
            for longitude, latitude in positions(line).tolist():
                SubElement(segment, "trkpt", _position(longitude, latitude))
    _write_xml(root, file)


def _tracks(survey: Survey) -> Iterator[tuple[str, list[Array]]]:
    """A handheld holds few tracks, so each kind of line shares one. The mowing covers the paths."""
    unit, metres = survey.unit
    edge, *obstacles = map(shapely.get_coordinates, shapely.get_rings(survey.land))
    for name, lines in (
        (f"Mowing route, {survey.mowing_length / metres:.0f} {unit}", survey.mowing),
        ("Boundary", [edge]),
        ("Obstacles", obstacles),
        ("Visitors' route", _route(survey)),
        ("Escapes", survey.escapes),
        ("Edging", _edging(survey)),
    ):
        tracks, room = list[list[Array]](), 0
        for line in lines:
            # A line that is too long goes on in the next track, from the point where it stopped.
            for first in range(0, len(line) - 1, _MOST_TRACK_POINTS - 1):
                piece = line[first : first + _MOST_TRACK_POINTS]
                if len(piece) > room:
                    tracks.append([])
                    room = _MOST_TRACK_POINTS
                tracks[-1].append(piece)
                room -= len(piece)
        for number, track in enumerate(tracks, 1):
            # The number comes first, because a handheld cuts a long name short.
            yield (f"{number}/{len(tracks)} {name}" if len(tracks) > 1 else name), track


def write_shapefiles(survey: Survey, file: BinaryIO) -> None:
    """Zipped, on WGS84, and one for each kind of feature."""
    import shapefile

    with zipfile.ZipFile(file, "w") as archive:
        archive.comment = b"Made by labyrinth"
        for kind, found in groupby(_features(survey), lambda feature: feature[0]):
            parts = {suffix: io.BytesIO() for suffix in ("shp", "shx", "dbf")}
            with shapefile.Writer(shp=parts["shp"], shx=parts["shx"], dbf=parts["dbf"]) as layer:
                layer.field("kind", "C", 16)
                layer.field("name", "C", 80)
                for _, name, shape in found:
                    layer.shape(json.loads(shapely.to_geojson(shape)))
                    layer.record(kind, name)
            contents = {suffix: bytearray(part.getvalue()) for suffix, part in parts.items()}
            contents["dbf"][1:4] = _WRITTEN[0] - 1900, *_WRITTEN[1:]
            contents["prj"] = bytearray(CRS("EPSG:4326").to_wkt("WKT1_ESRI").encode())
            contents["cpg"] = bytearray(b"UTF-8")
            for suffix, data in contents.items():
                entry = zipfile.ZipInfo(f"{kind.replace(' ', '_')}.{suffix}", (*_WRITTEN, 0, 0, 0))
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


def _features(survey: Survey) -> Iterator[tuple[str, str, Any]]:
    """The kind, name and shape on the Earth of all that is mapped, kind by kind."""
    assert survey.anchor
    shapes = [(kind, name, shapely.Point(x, y)) for kind, name, x, y, _ in survey.marks]
    shapes = [it for it in shapes if it[0] != "gate"]  # The user's own map has those.
    shapes += [(kind, name, shapely.LineString(line)) for kind, name, line in _lines(survey)]
    shapes += [("corridor", f"Corridor {n}", area) for n, area in enumerate(survey.outlines, 1)]
    for kind, name, shape in (*shapes, ("boundary", "Boundary", survey.land)):
        for part in _cut_at_antimeridian(shapely.transform(shape, survey.anchor.to_earth)):
            part = shapely.transform(part, lambda points: points.round(DECIMALS))
            yield kind, name, orient(part) if part.geom_type == "Polygon" else part


def _lines(survey: Survey) -> list[tuple[str, str, Array]]:
    return [
        *(("centre line", f"Line {n}", line) for n, line in enumerate(survey.centre_lines, 1)),
        *(("route", "Route", line) for line in _route(survey)),
        *(("escape", f"Escape {n}", line) for n, line in enumerate(survey.escapes, 1)),
        *(("edging", f"Edging {n}", line) for n, line in enumerate(_edging(survey), 1)),
    ]


def _route(survey: Survey) -> list[Array]:
    return [] if survey.route is None else [survey.route]


def _edging(survey: Survey) -> list[Array]:
    return curves.polylines(curves.flattened(survey.edging, 16))


def _cut_at_antimeridian(shape: Any) -> Iterator[Any]:
    west, _, east, _ = shape.bounds
    if west >= -180 and east <= 180:
        yield shape
        return
    for shift in (-360, 0, 360):
        parts = shapely.get_parts(
            translate(shape, shift).intersection(shapely.box(-180, -90, 180, 90))
        )
        yield from (
            part for part in parts if part.geom_type == shape.geom_type and not part.is_empty
        )


def _named(parent: Element, tag: str, name: str) -> Element:
    element = SubElement(parent, tag)
    SubElement(element, "name").text = name
    return element


def _coordinates(parent: Element, shape: Any) -> None:
    points = (f"{x:.{DECIMALS}f},{y:.{DECIMALS}f}" for x, y in shape.coords)
    SubElement(parent, "coordinates").text = " ".join(points)


def _position(longitude: float, latitude: float) -> dict[str, str]:
    return {"lat": f"{latitude:.{DECIMALS}f}", "lon": f"{longitude:.{DECIMALS}f}"}


def _write_xml(root: Element, file: BinaryIO) -> None:
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(file, encoding="utf-8", xml_declaration=True)
