"""The table of formats. Each has one writer, which is imported when it is first used."""

from functools import partial

from labyrinth.base.later import later
from labyrinth.base.units import LONGEST_PDF_SIDE
from labyrinth.model.format import Format

_ours = partial(later, __name__)
_KEYED = ("title", "type", "paper")  # A key is drawn beside it.
_PICTURE = (*_KEYED, "lines", "colour", "paint")

FORMATS = {
    format.suffix: format
    for format in (
        Format(
            ".pdf",
            {"document": _ours("pdf.write")},
            (*_PICTURE, "pages"),
            rb"/Creator \(labyrinth\)|\A.{,40}ReportLab.*obj\n<< >>",
            longest_side=LONGEST_PDF_SIDE,
        ),
        Format(
            ".svg",
            {"document": _ours("svg.write")},
            _PICTURE,
            rb'\A[^>]*>\n<svg baseProfile="full"[^>]*xmlns:inkscape',
        ),
        Format(
            ".png",
            {"document": _ours("png.write")},
            (*_PICTURE, "pixels"),
            rb"\A.{37}(?:pHYs.{17}IDATx\^|tEXtSoftware\0labyrinth)",
            check=_ours("png.resolution"),
        ),
        Format(
            ".dxf",
            {"survey": _ours("dxf.write_survey"), "strokes": _ours("dxf.write")},
            (*_KEYED, "lines", "paint"),
            rb"\ncentre lines\n.*\nentrances\n",
        ),
        Format(
            ".json",
            {"design": _ours("design_file.write")},
            ("title",),
            rb'"format"\s*:\s*"labyrinth"',
            secret=True,
        ),
        Format(
            ".html", {"screen": _ours("html.write")}, ("title", "type", "aid"), rb'json" id="lock">'
        ),
        Format(
            ".csv",
            {"survey": _ours("tables.write_stakes")},
            _KEYED,
            rb"\Astake,from_left_\w+,from_top_\w+,string_to,entrance(?:,latitude,longitude)?\r\n",
            crew_ending=".stakes.csv",
        ),
        Format(
            ".zip",
            {"survey": _ours("shapefiles.write")},
            _KEYED,
            rb"Made by labyrinth\Z",
            on_earth=True,
        ),
        *(
            Format(suffix, {"survey": _ours(writer)}, _KEYED, mark, False, suffix, on_earth=True)
            for suffix, writer, mark in (
                (".geojson", "geo.write_geojson", rb'"properties": \{"kind": "entrance", "name"'),
                (".kml", "geo.write_kml", rb"<Folder>\n {6}<name>entrances</name>"),
                (".gpx", "geo.write_gpx", rb'creator="labyrinth"'),
            )
        ),
    )
}

# The nearest way to formats that people ask for, and that are not written.
DETOURS = {
    ".hpgl .hpg .plt .gcode .nc .ngc": "Write .svg with --plotter, and convert that with vpype.",
    ".stl .obj .3mf .step .scad": "Write .svg or .dxf with --outlines, and extrude that.",
    ".jpg .jpeg .tif .tiff .gif .bmp .webp .doc .docx .pptx": "Write .png.",
    ".eps .ps .ai .cdr .emf": "Write .pdf or .svg, which drawing programs open.",
    ".dwg": "Write .dxf, which CAD programs open.",
    ".shp": "Write .zip, which holds the shapefiles.",
    ".kmz .gpkg": "Write .kml or .geojson.",
}
