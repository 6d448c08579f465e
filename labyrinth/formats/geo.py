"""A field on the Earth: GeoJSON (RFC 7946), KML and GPX."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np
import shapely
from shapely.affinity import translate
from shapely.geometry.polygon import orient

from labyrinth.base.arrays import Array
from labyrinth.geometry import curves
from labyrinth.geometry.earth import DECIMALS
from labyrinth.model.survey import Survey


def write_geojson(survey: Survey, file: BinaryIO) -> None:
    found = [
        {
            "type": "Feature",
            "properties": {"kind": kind, "name": name},
            "geometry": shape.__geo_interface__,
        }
        for kind, name, shape in features(survey)
    ]
    collection = {"type": "FeatureCollection", "name": survey.title, "features": found}
    file.write(json.dumps(collection, ensure_ascii=False).encode() + b"\n")


def write_kml(survey: Survey, file: BinaryIO) -> None:
    root = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = _named(root, "Document", survey.title)
    folders: dict[str, Element] = {}
    for kind, name, shape in features(survey):
        if kind not in folders:
            folders[kind] = _named(
                document, "Folder", kind if kind in ("boundary", "edging") else f"{kind}s"
            )
        geometry = SubElement(_named(folders[kind], "Placemark", name), shape.geom_type)
        if shape.geom_type == "Polygon":
            for index, ring in enumerate((shape.exterior, *shape.interiors)):
                side = SubElement(geometry, "innerBoundaryIs" if index else "outerBoundaryIs")
                _coordinates(SubElement(side, "LinearRing"), ring)
        else:
            _coordinates(geometry, shape)
    _write_xml(root, file)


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
    unit, metres = survey.unit
    tracks: list[tuple[str, tuple[Array, ...]]] = [
        (name, (line,)) for _, name, line in _lines(survey)
    ]
    tracks.append((f"Mowing route, {survey.mowing_length / metres:.0f} {unit}", survey.mowing))
    for name, lines in tracks:
        track = _named(root, "trk", name)
        for line in lines:
            segment = SubElement(track, "trkseg")
            for longitude, latitude in positions(line).tolist():
                SubElement(segment, "trkpt", _position(longitude, latitude))
    _write_xml(root, file)


def features(survey: Survey) -> Iterator[tuple[str, str, Any]]:
    """The kind, name and shape on the Earth of all that is mapped, kind by kind."""
    assert survey.anchor
    shapes = [(kind, name, shapely.Point(x, y)) for kind, name, x, y, _ in survey.marks]
    shapes += [(kind, name, shapely.LineString(line)) for kind, name, line in _lines(survey)]
    shapes += [("corridor", f"Corridor {n}", area) for n, area in enumerate(survey.outlines, 1)]
    for kind, name, shape in (*shapes, ("boundary", "Boundary", survey.land)):
        for part in _cut_at_antimeridian(shapely.transform(shape, survey.anchor.to_earth)):
            part = shapely.transform(part, lambda points: points.round(DECIMALS))
            yield kind, name, orient(part) if part.geom_type == "Polygon" else part


def _lines(survey: Survey) -> list[tuple[str, str, Array]]:
    edging = curves.polylines(curves.flattened(survey.edging, 16))
    return [
        *(("centre line", f"Line {n}", line) for n, line in enumerate(survey.centre_lines, 1)),
        *(("escape", f"Escape {n}", line) for n, line in enumerate(survey.escapes, 1)),
        *(("edging", f"Edging {n}", line) for n, line in enumerate(edging, 1)),
    ]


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
