"""Reading a field's boundary from the files that farmers and surveyors have."""

import io
import json
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree import ElementTree

import numpy as np
import shapely
from pyproj import Transformer
from pyproj.exceptions import ProjError

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.files import decode, read_bytes
from labyrinth.geometry.earth import DECIMALS, wrapped
from labyrinth.geometry.regions import Region

_SLIVER = 0.01  # of the field: a knot this small is a wobble of the GPS, not a crossing
_WIDEST_GAP = 0.6  # of a track's length, between its ends

# Longitude and latitude, or x and y, of each ring or track, and whether it is known to close.
_Rings = list[tuple[Array, bool]]


def read_boundary(path: Path) -> str:
    """The field less its obstacles, as text in longitude and latitude."""
    readers = {".json": _geojson, ".geojson": _geojson, ".kml": _kml, ".gpx": _gpx}
    suffix = path.suffix.lower()
    if suffix not in (*readers, ".kmz", ".zip", ".shp"):
        raise LabyrinthError(
            f"{path} is not a map. Give GeoJSON, KML, KMZ, GPX, or a shapefile (.shp or .zip)."
        )
    data = read_bytes(path, limits.MAX_BOUNDARY_BYTES)
    try:
        if suffix == ".shp":
            beside = (
                it for it in (path.with_suffix(".prj"), path.with_suffix(".PRJ")) if it.exists()
            )
            projections = (read_bytes(it, limits.MAX_PRESET_BYTES) for it in beside)
            rings = _shapefile(data, next(projections, None))
        else:
            rings = readers.get(suffix, _archive)(data)
        return str(shapely.to_wkt(_field(rings), DECIMALS))
    except LabyrinthError as error:
        raise LabyrinthError(f"{path}: {error}") from None
    except (json.JSONDecodeError, ElementTree.ParseError) as error:
        raise LabyrinthError(f"{path} is damaged ({error}). Export the boundary again.") from None
    except (
        *(ValueError, TypeError, LookupError, AttributeError, RuntimeError, EOFError, SyntaxError),
        *(zipfile.BadZipFile, zlib.error, struct.error),
    ):
        raise LabyrinthError(f"{path} is damaged. Export the boundary again.") from None


def _field(rings: _Rings) -> Region:
    """Polygons count before tracks. Whatever lies inside the largest is an obstacle."""
    rings = [(points, closed) for points, closed in rings if len(points) > 2]
    rings = [ring for ring in rings if ring[1]] or rings
    if not rings:
        raise LabyrinthError(
            "it has only points, and no outline. Draw the field as a polygon, or walk a track."
        )
    every = np.concatenate([points for points, _ in rings])
    if len(every) > limits.MAX_BOUNDARY_POINTS:
        raise LabyrinthError(
            f"it is past the limit of {limits.MAX_BOUNDARY_POINTS:,} points. Simplify it."
        )
    if not np.all(np.abs(every) <= (360, 89)):
        raise LabyrinthError(
            "its coordinates are not longitude and latitude in degrees. Export it as WGS84, or "
            "as a shapefile together with its .prj file."
        )
    first, areas = every[0, 0], []
    for points, closed in rings:
        points = np.column_stack([first + wrapped(points[:, 0] - first), points[:, 1]])
        areas.append(_area(points.round(DECIMALS), closed))
    # A field cut at the antimeridian, or drawn in parts, has pieces that only touch.
    areas.sort(key=lambda area: -area.area)
    land, obstacles = areas[0], []
    for area in areas[1:]:
        if area.intersection(land).area > 0.5 * area.area:
            obstacles += [area] * (area.area < 0.99 * land.area)
        else:
            land = land.union(area)
    parts = shapely.get_parts(land.difference(shapely.union_all(obstacles)))
    parts = parts[shapely.area(parts) > 1e-6 * land.area]
    if len(parts) != 1:
        raise LabyrinthError(
            f"it holds {len(parts)} separate fields. Save the one that you want in a file alone."
        )
    return shapely.normalize(parts[0])


def _area(points: Array, closed: bool) -> Region:
    gap = np.hypot(*(points[0] - points[-1]))
    if not closed and gap > _WIDEST_GAP * shapely.linestrings(points).length:
        raise LabyrinthError("its track does not return to its start. Walk right round the field.")
    drawn = shapely.Polygon(points)
    parts = shapely.get_parts(shapely.get_parts(shapely.make_valid(drawn)))
    largest = max(parts, key=lambda part: part.area)
    if not largest.area:
        raise LabyrinthError("its outline encloses nothing. Draw the field as a polygon.")
    whole = shapely.Polygon(largest.exterior)
    if max(shapely.area(parts).sum(), whole.area) > (1 + _SLIVER) * largest.area:
        near = re.findall(r"-?[0-9.]+", shapely.is_valid_reason(drawn).partition("[")[2])
        raise LabyrinthError(
            f"its outline crosses itself near {','.join(near[::-1])}. Mend it in a map editor."
        )
    return whole


def _geojson(data: bytes) -> _Rings:
    whole = json.loads(decode(data, "it"))
    stated = ((whole.get("crs") or {}).get("properties") or {}).get("name")
    return _in_degrees(list(_rings_of(whole)), stated)


def _rings_of(part: Mapping[str, Any] | None) -> Iterator[tuple[Array, bool]]:
    kind = part["type"] if part else ""
    if part and kind in ("Feature", "FeatureCollection", "GeometryCollection"):
        for inner in part.get("features") or part.get("geometries") or [part.get("geometry")]:
            yield from _rings_of(inner)
    elif part and kind.endswith(("Polygon", "LineString")):
        lines = [part["coordinates"]]
        for _ in range(kind.startswith("Multi") + kind.endswith("Polygon")):
            lines = [line for group in lines for line in group]
        for line in lines:
            yield np.array([point[:2] for point in line], float), kind.endswith("Polygon")
    elif part and not kind.endswith("Point"):
        raise LabyrinthError(f"GeoJSON has no type {excerpt(kind)}. Export the boundary again.")


def _kml(data: bytes) -> _Rings:
    root = _xml(data)
    if root.find(".//{*}NetworkLink") is not None:
        raise LabyrinthError(
            "it refers to another file or host, which is never read. Save the field itself."
        )
    rings = []
    for tag, closed in (("LinearRing", True), ("LineString", False)):
        for line in root.iterfind(f".//{{*}}{tag}/{{*}}coordinates"):
            points = re.sub(r"\s*,\s*", ",", line.text or "").split()
            rings.append((np.array([point.split(",")[:2] for point in points], float), closed))
    for track in root.iterfind(".//{*}Track"):
        points = [point.text or "" for point in track.iterfind("{*}coord")]
        rings.append((np.array([point.split()[:2] for point in points], float), False))
    return rings


def _gpx(data: bytes) -> _Rings:
    """A track's segments are one walk, with pauses."""
    root = _xml(data)
    walks = [[*walk.iterfind(".//{*}trkpt")] for walk in root.iterfind("{*}trk")]
    walks = walks or [[*walk.iterfind("{*}rtept")] for walk in root.iterfind("{*}rte")]
    return [
        (np.array([(point.attrib["lon"], point.attrib["lat"]) for point in walk], float), False)
        for walk in walks
    ]


def _xml(data: bytes) -> ElementTree.Element:
    class WithoutEntities(ElementTree.TreeBuilder):
        def doctype(self, *_: object) -> None:
            raise LabyrinthError(
                "it has a DOCTYPE, which can refer to other files. Export the boundary again."
            )

    return ElementTree.fromstring(data.lstrip(), ElementTree.XMLParser(target=WithoutEntities()))


def _archive(data: bytes) -> _Rings:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.MAX_BOUNDARY_BYTES:
            raise LabyrinthError(
                f"it unpacks past the limit of {limits.MAX_BOUNDARY_BYTES / 1e6:g} MB. "
                "Export the boundary alone."
            )
        names = {name.lower(): name for name in archive.namelist() if "__MACOSX" not in name}
        rings: _Rings = []
        for lower, name in names.items():
            if lower.endswith(".kml"):
                rings += _kml(archive.read(name))
            elif lower.endswith(".shp"):
                projection = names.get(str(PurePosixPath(lower).with_suffix(".prj")))
                rings += _shapefile(
                    archive.read(name), archive.read(projection) if projection else None
                )
    if not any(name.endswith((".kml", ".shp")) for name in names):
        raise LabyrinthError("it holds no .shp or .kml file. Zip the shapefile with its .prj.")
    return rings


def _shapefile(data: bytes, projection: bytes | None) -> _Rings:
    import shapefile

    try:
        shapes = [shape for shape in shapefile.Reader(shp=io.BytesIO(data)).shapes() if shape]
    except shapefile.ShapefileException:
        raise ValueError from None
    rings = [
        (points, "POLYGON" in shape.shapeTypeName)
        for shape in shapes
        if "POLY" in shape.shapeTypeName
        for points in np.split(np.array(shape.points, float)[:, :2], list(shape.parts)[1:])
    ]
    return _in_degrees(rings, decode(projection, "its .prj") if projection else None)


def _in_degrees(rings: _Rings, system: str | None) -> _Rings:
    if system is None:
        return rings
    try:
        convert = Transformer.from_crs(system, "EPSG:4326", always_xy=True).transform
    except ProjError:
        raise LabyrinthError(
            f"its coordinate system {excerpt(system)} is unknown. Export it as WGS84."
        ) from None
    return [(np.column_stack(convert(*points.T)), closed) for points, closed in rings]
