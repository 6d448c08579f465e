"""The files that the user hands over. They are all that a job can read."""

import re
from pathlib import Path

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.files import read_bytes, write_files
from labyrinth.jobs import load, presets
from labyrinth.jobs.book.contents import is_for_book, read_contents
from labyrinth.jobs.request import every_option

OPEN = "open"

# For each sort of file: the option that takes it unless the user says, and its limit.
_SORTS = {
    ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .svg .pdf": ("mask", limits.MAX_PICTURE_BYTES),
    ".ttf .otf .ttc": ("font", limits.MAX_FONT_BYTES),
    ".geojson .kml .kmz .gpx .gpkg .dxf .tsv .zip .shp": ("boundary", limits.MAX_BOUNDARY_BYTES),
    ".prj .shx .dbf .cpg": (None, limits.MAX_BOUNDARY_BYTES),
    ".txt .csv .md": ("matching", limits.MAX_ANSWER_BYTES),
    ".json": (OPEN, limits.MAX_DESIGN_BYTES),
    ".toml": (OPEN, limits.MAX_PRESET_BYTES),
}
_PLAIN_NAME = re.compile(r'[^\x00-\x1f/\\:*?"<>|]{1,200}')


def limit_for(name: str) -> int:
    return _sort_of(name)[1]


def keep(name: str, data: bytes, folder: Path) -> str | None:
    """Store a file in place of any of that name, and say what it is most likely for."""
    use = _sort_of(name)[0]
    write_files({folder / name: data})
    is_map = name.lower().endswith(".json") and re.search(rb'"(coordinates|rings)"\s*:', data)
    return "boundary" if is_map and not re.search(rb'"format"\s*:\s*"labyrinth"', data) else use


def bring(path: Path, folder: Path) -> str:
    """Upload the design or preset that the command line names, with a preset's own files."""
    if path.suffix.lower() == ".toml":
        home = path.resolve().parent
        layers = presets.layers(path, every_option())
        book = read_contents({}, None, str(path)) if is_for_book(layers) else None
        for named in book.inputs if book else presets.files_in(layers[-1].values, every_option()):
            if named.resolve().is_relative_to(home):
                data = read_bytes(named, limits.MAX_PICTURE_BYTES)
                write_files({folder / named.resolve().relative_to(home): data})
    else:
        load.read(path)
    write_files({folder / path.name: read_bytes(path, limits.MAX_DESIGN_BYTES)})
    return path.name


def _sort_of(name: str) -> tuple[str | None, int]:
    if not _PLAIN_NAME.fullmatch(name):
        raise LabyrinthError(f"{excerpt(name)} is not a plain file name. Rename the file.")
    for suffixes, sort in _SORTS.items():
        if Path(name).suffix.lower() in suffixes.split():
            return sort
    raise LabyrinthError(
        f"The studio has no use for {name}. Give a picture (PNG, JPEG, SVG), a font (TTF, OTF), "
        "a boundary (GeoJSON, KML, GPX, shapefile), a design (JSON) or a preset (TOML)."
    )
