"""The table of formats. Each has one writer, which is imported when it is first used."""

from collections.abc import Iterable
from functools import partial

from labyrinth.base.errors import LabyrinthError, suggestion
from labyrinth.base.later import later
from labyrinth.base.units import LONGEST_PDF_SIDE
from labyrinth.model.format import Format
from labyrinth.model.kind import Kind

_ours = partial(later, __name__)
_KEYED = ("title", "type", "paper")  # A key is drawn beside it.
_PICTURE = (*_KEYED, "lines", "colour", "paint")

FORMATS = {
    format.suffix: format
    for format in (
        Format(
            ".pdf",
            {"document": _ours("pdf.write")},
            (*_PICTURE, "pages", "drops"),
            longest_side=LONGEST_PDF_SIDE,
        ),
        Format(".svg", {"document": _ours("svg.write")}, (*_PICTURE, "drops")),
        Format(
            ".png",
            {"document": _ours("png.write")},
            (*_PICTURE, "pixels"),
            check=_ours("png.resolution"),
        ),
        Format(
            ".dxf",
            {"survey": _ours("dxf.write_survey"), "strokes": _ours("dxf.write")},
            (*_PICTURE, "drops"),
        ),
        Format(".json", {"design": _ours("design_file.write")}, ("title",), secret=True),
        Format(".html", {"screen": _ours("html.write")}, ("title", "type", "aid")),
        Format(".csv", {"survey": _ours("tables.write_stakes")}, _KEYED, crew_ending=".stakes.csv"),
        Format(".zip", {"survey": _ours("geo.write_shapefiles")}, _KEYED, on_earth=True),
        *(
            Format(suffix, {"survey": _ours(writer)}, _KEYED, crew_ending=suffix, on_earth=True)
            for suffix, writer in (
                (".geojson", "geo.write_geojson"),
                (".kml", "geo.write_kml"),
                (".gpx", "geo.write_gpx"),
            )
        ),
    )
}

# The nearest way to formats that people ask for, and that are not written.
_DETOURS = {
    ".hpgl .hpg .plt .gcode .nc .ngc": "Write .svg with --plotter, and convert that with vpype.",
    ".stl .obj .3mf .step .scad": "Write .svg or .dxf with --outlines, and extrude that.",
    ".jpg .jpeg .tif .tiff .gif .bmp .webp .doc .docx .pptx": "Write .png.",
    ".eps .ps .ai .cdr .emf": "Write .pdf or .svg, which drawing programs open.",
    ".dwg": "Write .dxf, which CAD programs open.",
    ".shp": "Write .zip, which holds the shapefiles.",
    ".kmz .gpkg": "Write .kml or .geojson.",
}


def format_for(suffix: str, kind: Kind, kinds: Iterable[Kind]) -> Format:
    """The format with this suffix, which may be one that only this kind has."""
    suffix, formats = suffix.lower(), FORMATS | {format.suffix: format for format in kind.formats}
    if suffix in formats:
        return formats[suffix]
    for other in kinds:
        if any(format.suffix == suffix for format in other.formats):
            raise LabyrinthError(
                f"Only a {other.name} can be written as {suffix}. Use .pdf, .svg or .png."
            )
    fault = f"There is no format '{suffix}'." if suffix else "The output's name needs a suffix."
    raise LabyrinthError(f"{fault} {nearest_format(suffix, formats)}")


def nearest_format(suffix: str, known: Iterable[str]) -> str:
    detour = next((way for wanted, way in _DETOURS.items() if suffix in wanted.split()), None)
    return detour or suggestion(suffix, known, likeness=0.7)
