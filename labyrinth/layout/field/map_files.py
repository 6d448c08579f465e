"""Reads the shapes in a map file, through GDAL. What they mean is decided in boundary.py."""

import codecs
import csv
import io
import itertools
import json
import posixpath
import re
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import shapely
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.files import decode, read_bytes

# The only GDAL drivers that may open each sort of file. Others can follow references.
_DRIVERS = {
    ".geojson": ("GeoJSON", "ESRIJSON"),
    ".json": ("GeoJSON", "ESRIJSON"),
    ".kml": ("LIBKML",),
    ".gpx": ("GPX",),
    ".shp": ("ESRI Shapefile",),
    ".gpkg": ("GPKG",),
    ".dxf": ("DXF",),
}
_TABLES, _ARCHIVES = (".csv", ".tsv", ".txt"), (".zip", ".kmz")
_COMPANIONS = {".shp": (".shx", ".dbf", ".prj", ".cpg"), ".dxf": (".prj",)}
_GDAL_SETTINGS = {"SHAPE_RESTORE_SHX": "YES", "LIBKML_READ_GROUND_OVERLAY": "NO"}

# Patterns for the headings of columns, the likeliest first.
_NAME = (
    "name",
    r"(field|parcel|paddock)[\W_]?(name|id)?",
    "title|label|nom|nombre|nome|naam",
    ".*name.*",
)
_FOLDER = ("kind|layer",)
_LATITUDE = (r"(.*[\W_])?(lat|latitud[eo]?|latitudine|breite|breitengrad)([\W_].*)?", "(point_)?y")
_LONGITUDE = (
    r"(.*[\W_])?(lon|lng|long|longitud[eo]?|longitudine|länge|längengrad)([\W_].*)?",
    "(point_)?x",
)
_MOST_TITLE_ROWS = 30
_WKT = ("wkt|geom|geometry|the_geom|wkt_geom",)


class MapShape(NamedTuple):
    name: str
    folder: str  # or layer
    geometry: Any  # in degrees of longitude and latitude on WGS84
    datum: str = ""  # of the file, if that is not WGS84
    datum_error: float = 0  # metres by which the shift to WGS84 may be out; infinite if unknown


def read_shapes(path: Path) -> list[MapShape]:
    suffix = path.suffix.lower()
    if suffix not in (*_DRIVERS, *_TABLES, *_ARCHIVES):
        raise LabyrinthError(
            f"{path} is not a map. Give GeoJSON, KML, KMZ, GPX, GeoPackage, DXF, CSV, or a "
            "shapefile (.shp or .zip)."
        )
    files = {path.name.lower(): read_bytes(path, limits.MAX_BOUNDARY_BYTES)}
    for ending in _COMPANIONS.get(suffix, ()):
        for beside in (path.with_suffix(ending), path.with_suffix(ending.upper())):
            if beside.is_file():
                files[beside.name.lower()] = read_bytes(beside, limits.MAX_BOUNDARY_BYTES)
    try:
        if not files[path.name.lower()].strip():
            raise LabyrinthError("it is empty. Export the boundary again.")
        if suffix in _ARCHIVES:
            files = _unpacked(files[path.name.lower()])
        maps = [name for name in files if PurePosixPath(name).suffix in _DRIVERS]
        maps = [name for name in maps if not name.endswith(".json")] or maps  # or mere metadata
        if suffix in _ARCHIVES and not maps:
            raise LabyrinthError("it holds no .shp or .kml file. Zip the shapefile with its .prj.")
        if suffix in _TABLES:
            return _table(decode(files[path.name.lower()], "it"))
        return [shape for name in maps for shape in _map(PurePosixPath(name), files)]
    except LabyrinthError as error:
        raise LabyrinthError(f"{path}: {error}") from None
    except json.JSONDecodeError as error:
        raise LabyrinthError(f"{path} is damaged ({error}). Export the boundary again.") from None
    except (
        *(ValueError, RuntimeError, EOFError, SyntaxError, TypeError, csv.Error),
        *(zipfile.BadZipFile, zlib.error, shapely.errors.ShapelyError),
    ):
        raise LabyrinthError(f"{path} is damaged. Export the boundary again.") from None


def _unpacked(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.MAX_BOUNDARY_BYTES:
            raise LabyrinthError(
                f"it unpacks past the limit of {limits.MAX_BOUNDARY_BYTES / 1e6:g} MB. "
                "Export the boundary alone."
            )
        return {it.lower(): archive.read(it) for it in archive.namelist() if "__MACOSX" not in it}


def _map(name: PurePosixPath, files: Mapping[str, bytes]) -> list[MapShape]:
    """GDAL sees only a copy of the file and its companions, in a folder of their own."""
    data, suffix, lines = files[str(name)], name.suffix, 0
    if suffix in (".json", ".geojson"):
        data, lines = _checked_json(data)
    elif suffix in (".kml", ".gpx"):
        data, lines = _checked_xml(data, name, files)
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, f"map{suffix}")).write_bytes(data)
        for ending in _COMPANIONS.get(suffix, ()):
            if companion := files.get(str(name.with_suffix(ending))):
                copy.with_suffix(ending).write_bytes(companion)
        system = files.get(str(name.with_suffix(".prj"))) if suffix in _COMPANIONS else None
        stated = decode(system, "its .prj") if system else None
        if suffix == ".dxf" and not stated:
            stated = _dxf_system(copy)
        shapes = list(_layers(copy, name.stem, stated))
    if _count_lines([shape.geometry for shape in shapes]) < lines:  # GDAL skips what is faulty.
        raise LabyrinthError("one of its shapes is damaged. Export the boundary again.")
    if suffix == ".gpx" and b"RoutePointExtension" in data:
        return [it for it in shapes if it.folder != "routes"] + list(_garmin_routes(data))
    return shapes


def _layers(copy: Path, stem: str, stated_system: str | None) -> Iterator[MapShape]:
    import pyogrio.raw

    # pyogrio cannot limit the drivers that are tried, but a GDAL pipeline can.
    allowed = " ".join(f'--if "{driver}"' for driver in _DRIVERS[copy.suffix])
    command = f'gdal vector pipeline ! read {allowed} "{copy.as_posix()}"'
    source = json.dumps({"type": "gdal_streamed_alg", "command_line": command}).encode()
    with _gdal() as complaints:
        layers = [(n, name) for n, (name, has) in enumerate(pyogrio.list_layers(source)) if has]
        if len(layers) > limits.MAX_BOUNDARY_FOLDERS:
            raise LabyrinthError(
                f"it is past the limit of {limits.MAX_BOUNDARY_FOLDERS} folders. "
                "Export the boundary alone."
            )
        for number, layer in layers:
            if copy.suffix == ".gpx" and layer.endswith("_points"):  # those of its lines again
                continue
            about, _, binary, columns = pyogrio.raw.read(source, layer=number, force_2d=True)
            geometries = shapely.from_wkb(binary, on_invalid="fix")
            is_blank = shapely.is_missing(geometries) | shapely.is_empty(geometries)
            if complaints and is_blank.any() and copy.suffix in (".shp", ".gpkg"):
                raise ValueError("GDAL could not read a shape")
            geometries, datum, error = _on_wgs84(geometries, stated_system or about["crs"])
            names, folders = (
                [""] * len(binary) if at is None else list(map(_label, columns[at]))
                for at in (_column(about["fields"], wanted) for wanted in (_NAME, _FOLDER))
            )
            usual = _label(stem if layer == copy.stem else layer)
            for n in np.flatnonzero(~is_blank):
                yield MapShape(names[n], folders[n] or usual, geometries[n], datum, error)


@contextmanager
def _gdal() -> Iterator[list[warnings.WarningMessage]]:
    """Applies our settings for a while, and collects GDAL's warnings."""
    import pyogrio

    before = {name: pyogrio.get_gdal_config_option(name) for name in _GDAL_SETTINGS}
    pyogrio.set_gdal_config_options(_GDAL_SETTINGS)
    try:
        with warnings.catch_warnings(record=True) as complaints:
            warnings.simplefilter("ignore")
            warnings.simplefilter("always", RuntimeWarning)
            yield complaints
    finally:
        pyogrio.set_gdal_config_options(before)


def _on_wgs84(geometries: Any, system: str | None) -> tuple[Any, str, float]:
    """The geometries in degrees, their former datum, and the error of the shift from it."""
    if system in (None, "EPSG:4326", "EPSG:4979") or not len(geometries):
        return geometries, "", 0
    try:
        source = CRS(system)
        shift = Transformer.from_crs(source, "EPSG:4326", always_xy=True)
        moved = shapely.transform(geometries, lambda at: np.column_stack(shift.transform(*at.T)))
    except ProjError:
        raise LabyrinthError(
            f"its coordinate system {excerpt(system)} is unknown. Export it as WGS84."
        ) from None
    with suppress(ProjError):  # Where PROJ knows several shifts, it picks one by the place.
        shift = shift.get_last_used_operation()
    return moved, _label(source.name), shift.accuracy if shift.accuracy >= 0 else np.inf


def _count_lines(geometries: Any) -> int:
    parts = simple_parts(geometries)
    return len(shapely.get_rings(parts)) + int(np.sum(shapely.get_dimensions(parts) == 1))


def simple_parts(geometry: Any) -> Any:
    """Its points, lines and polygons, however deeply they are nested."""
    parts = shapely.get_parts(geometry)
    is_nested = shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT
    return simple_parts(parts) if is_nested.any() else parts


def _checked_json(data: bytes) -> tuple[bytes, int]:
    """The file as UTF-8, and the number of rings and lines in it."""
    lines = []

    def check(part: dict[str, Any]) -> dict[str, Any]:
        for key, value in part.items():
            # Old GeoJSON may give its coordinate system by an address, which GDAL would fetch.
            if key.lower().startswith("crs") and re.search(r"'(href|url)['\\]", str(value).lower()):
                raise _refers_elsewhere()
            if key in ("coordinates", "rings", "paths") and part.get("type") != "MultiPoint":
                lines.extend(re.findall(r"\[\[[^\[\]]", str(value)))
        return part

    return json.dumps(json.loads(decode(data, "it"), object_hook=check)).encode(), len(lines)


def _checked_xml(xml: bytes, name: PurePosixPath, files: Mapping[str, bytes]) -> tuple[bytes, int]:
    """The file in a form that GDAL reads whole, and the number of KML rings and lines in it."""
    if xml.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        xml = re.sub(r"<\?xml.*?>", "", xml.decode("utf-16"), count=1).encode()
    xml = re.sub(rb"(?s)<!--.*?(?:-->|\Z)", b"", xml).lstrip()
    _refuse_references(xml, name, files)
    # Google Earth allows many holes in one innerBoundaryIs, and rings outside any polygon.
    xml = re.sub(rb"(?s)(BoundaryIs>.*?(?:BoundaryIs>|\Z))|LinearRing", _standard_rings, xml)
    lists = re.findall(rb"<(?:\w+:)?coordinates>([^<]*)<", xml)
    if any(re.search(rb"[^-+0-9.eE,\s]", it) for it in lists):
        raise LabyrinthError("some of its coordinates are not numbers. Export the boundary again.")
    return xml, sum(it.count(b",") > 2 for it in lists) - xml.count(b"LatLonQuad>") // 2


def _standard_rings(match: re.Match[bytes]) -> bytes:
    apart = rb"\1</innerBoundaryIs><innerBoundaryIs>\2"
    return re.sub(rb"(</LinearRing>)\s*(<LinearRing)", apart, match[1] or b"LineString")


def _refuse_references(xml: bytes, name: PurePosixPath, files: Mapping[str, bytes]) -> None:
    """A link may lead only to another file of the same archive, which is read anyway."""
    if b"<!ENTITY" in xml:
        raise LabyrinthError(
            "it has a DOCTYPE that can refer to other files. Export the boundary again."
        )
    for link in re.split(rb"<(?:\w+:)?NetworkLink[\s>]", xml)[1:]:
        address = re.search(rb"href>([^<]*)<", link)
        target = address[1].decode().strip().lower() if address else ""
        if posixpath.normpath(name.parent / target) not in files:
            raise _refers_elsewhere()


def _refers_elsewhere() -> LabyrinthError:
    return LabyrinthError(
        "it refers to another file or host, which is never read. Save the field itself."
    )


def _garmin_routes(xml: bytes) -> Iterator[MapShape]:
    """GDAL leaves out the points that shape a Garmin route between its stops."""
    for route in ElementTree.fromstring(xml).iterfind("{*}rte"):
        points = [it for it in route.iter() if it.tag.rpartition("}")[2] in ("rtept", "rpt")]
        line = np.array([(it.get("lon"), it.get("lat")) for it in points], float)
        if len(line) > 1:
            yield MapShape(_label(route.findtext("{*}name")), "routes", shapely.LineString(line))


def _dxf_system(copy: Path) -> str:
    """GDAL does not read a drawing's GEODATA."""
    import ezdxf

    try:
        geodata = ezdxf.readfile(copy).modelspace().get_geodata()
        if geodata and geodata.dxf.coordinate_type == geodata.PROJECTED_GRID:
            return f"EPSG:{geodata.get_crs()[0]}"
    except (OSError, StopIteration, ezdxf.DXFError):
        pass  # GDAL reads many drawings that ezdxf does not, and judges the rest.
    return ""


def _table(text: str) -> list[MapShape]:
    """Rows of latitude and longitude, or of WKT, under a heading that says which is which."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    heads, rows = _below_heading(text)
    name, wkt, east, north = (_column(heads, it) for it in (_NAME, _WKT, _LONGITUDE, _LATITUDE))
    shapes = list[MapShape]()
    for row in rows:
        cells: dict[int | None, str] = dict(enumerate(map(str.strip, row)))
        is_comment = len(row) < len(heads) and cells.get(0, "").startswith("#")
        if row == heads or is_comment or not any(cells.values()):
            continue
        if any(map(str.strip, row[len(heads) :])):
            raise LabyrinthError(f"line {rows.line_num} has more cells than the heading. Mend it.")
        if wkt is None:
            x, y = (_degrees(cells.get(at, ""), rows.line_num) for at in (east, north))
            geometry = shapely.Point(x, y)
        else:
            geometry = shapely.force_2d(shapely.from_wkt(cells.get(wkt, "")))
        shapes.append(MapShape(_label(cells.get(name)), "", geometry))
        if len(shapes) > limits.MAX_BOUNDARY_POINTS:  # The caller refuses so many.
            break
    return shapes


def _below_heading(text: str) -> tuple[list[str], Any]:
    """The heading, and a csv reader for the rest. The heading shows which separator is used."""
    for separator in ",;\t|":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        for heads in itertools.islice(rows, _MOST_TITLE_ROWS):
            wkt, east, north = (_column(heads, it) for it in (_WKT, _LONGITUDE, _LATITUDE))
            if wkt is not None or (east is not None and north not in (None, east)):
                return heads, rows
    raise LabyrinthError(
        "no row heads its columns. Put 'latitude' and 'longitude' above the corners' degrees."
    )


def _degrees(cell: str, line: int) -> float:
    """Reads 52.5, 52,5, 1.25 W or 52°30'10"N."""
    number = r"([0-9]+(?:\.[0-9]*)?(?:E[+-]?[0-9]{1,2})?|\.[0-9]+)"
    match = re.fullmatch(
        rf"([-+NSEW]?)\s*{number}(?:\s*[°º]\s*(?:{number}\s*['′’]\s*(?:{number}\s*[\"″”])?)?)?"
        r"\s*([NSEW]?)",
        cell.upper().replace(",", ".").replace("−", "-"),
    )
    if not match:
        raise LabyrinthError(
            f"on line {line}, {excerpt(cell)} is not a latitude or longitude. Write it like 51.5."
        )
    before, *parts, after = match.groups()
    size = sum(float(part or 0) / 60**place for place, part in enumerate(parts))
    return -size if {before, after} & {"-", "S", "W"} else size


def _column(heads: Any, patterns: tuple[str, ...]) -> int | None:
    found = (
        index
        for pattern in patterns
        for index, head in enumerate(heads)
        if len(head) < 60 and re.fullmatch(pattern, head.strip().lower())
    )
    return next(found, None)


def _label(value: object) -> str:
    """A name from the file, on one printable line."""
    if isinstance(value, float):  # as whole numbers are too, in a column with gaps
        value = None if np.isnan(value) else f"{value:.15g}"
    text = "" if value is None else str(value)[: limits.MAX_TEXT_LENGTH]
    return " ".join("".join(it if it.isprintable() else " " for it in text).split())
