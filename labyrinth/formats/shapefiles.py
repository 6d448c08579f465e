"""A field as zipped shapefiles on WGS84, one for each kind of feature."""

import io
import json
import zipfile
from itertools import groupby
from typing import BinaryIO

import shapefile
import shapely
from pyproj import CRS

from labyrinth.formats.geo import features
from labyrinth.model.survey import Survey

_WRITTEN = (2000, 1, 1)  # A fixed date, so that the same field gives the same bytes.


def write(survey: Survey, file: BinaryIO) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        archive.comment = b"Made by labyrinth"
        for kind, found in groupby(features(survey), lambda feature: feature[0]):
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
