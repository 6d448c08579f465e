"""The files that the user hands over. They are all that a job can read, and never change."""

import io
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from labyrinth.base import limits, stamps
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.files import read_bytes, write_files
from labyrinth.jobs import load, presets
from labyrinth.jobs.book.contents import is_for_book, read_contents
from labyrinth.jobs.request import every_option

WORK, MAP = "work", "map"

# What each sort of file is, and its limit.
_SORTS = {
    ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .svg .pdf": ("picture", limits.MAX_PICTURE_BYTES),
    ".ttf .otf .ttc": ("font", limits.MAX_FONT_BYTES),
    ".geojson .kml .kmz .gpx .gpkg .shp": (MAP, limits.MAX_BOUNDARY_BYTES),
    ".dxf .csv .tsv": ("table", limits.MAX_BOUNDARY_BYTES),
    ".prj .shx .dbf .cpg": ("part", limits.MAX_BOUNDARY_BYTES),
    ".zip": (MAP, limits.MAX_PICTURE_BYTES),
    ".json": (WORK, limits.MAX_DESIGN_BYTES),
    ".toml": (WORK, limits.MAX_PRESET_BYTES),
}
_OTHER = "other", limits.MAX_ANSWER_BYTES  # Only a control can take one, such as a prize's.
_PLAIN_NAME = re.compile(r'(?!\.+$)[^\x00-\x1f/\\:*?"<>|]{1,200}')
_MOST_UNPACKED = 500_000_000  # bytes


def limit_for(name: str) -> int:
    return _sort_of(name)[1]


def keep(name: str, data: bytes, folder: Path) -> dict[str, str]:
    """Store a file, and say what sort it is and by what name to use it.

    A name that another file has is "taken". A zip of work is unpacked into a folder.
    """
    sort, path = _sort_of(name)[0], folder / name
    if path.exists() and (path.is_dir() or path.read_bytes() != data):
        return {"sort": "taken"}
    members = _unpacked(name, data) if path.suffix.lower() == ".zip" else {}
    if work := _work_among(members):
        if path.with_suffix("").exists() and not path.exists():
            return {"sort": "taken"}
        write_files({path: data} | {path.with_suffix("") / it: members[it] for it in members})
        return {"sort": WORK, "name": f"{path.stem}/{work}"}
    write_files({path: data})
    if members and not any(it.lower().endswith((".shp", ".kml", ".gpx")) for it in members):
        sort = _OTHER[0]
    elif path.suffix.lower() == ".json" and not _is_design(data):
        sort = MAP if re.search(rb'"(coordinates|rings)"\s*:', data) else _OTHER[0]
    elif sort in (MAP, "table") and (stamps.read(path) or name.endswith(".stakes.csv")):
        sort = "made"
    return {"sort": sort, "name": name}


def bring(path: Path, bundle: Path) -> None:
    """Zip the design or preset that the command line names, with its own files, for the page."""
    if path.suffix.lower() == ".toml":
        layers = presets.layers(path, every_option())
        book = read_contents({}, None, str(path)) if is_for_book(layers) else None
        named = book.inputs if book else presets.files_in(layers[-1].values, every_option())
    else:
        named = presets.files_in(load.read(path).request, every_option())
    home = path.resolve().parent
    pack(bundle, [path, *(it for it in named if it.resolve().is_relative_to(home))], home)


def pack(bundle: Path, files: Iterable[Path], home: Path) -> None:
    """Add files to a zip: by their paths from `home`, or else by their names."""
    with zipfile.ZipFile(bundle, "a") as archive:
        for file in (it.resolve() for it in files):
            name = file.relative_to(home).as_posix() if file.is_relative_to(home) else file.name
            if name not in archive.NameToInfo:
                archive.writestr(zipfile.ZipInfo(name), read_bytes(file, _MOST_UNPACKED))


def _unpacked(name: str, data: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            plain = [
                member
                for member in archive.infolist()
                if all(map(_PLAIN_NAME.fullmatch, member.filename.split("/")))
            ]
            if sum(member.file_size for member in plain) > _MOST_UNPACKED:
                raise LabyrinthError(f"{name} holds too much. Unpack it, and drop in one file.")
            return {member.filename: archive.read(member) for member in plain}
    except LabyrinthError:
        raise
    except Exception:  # Each method of compression has errors of its own.
        raise LabyrinthError(f"{name} is damaged, or has a password. Download it again.") from None


def _work_among(members: dict[str, bytes]) -> str | None:
    """The preset or the design that lies highest in a zip."""
    found = [
        PurePosixPath(name)
        for name, data in members.items()
        if name.endswith(".toml") or (name.endswith(".json") and _is_design(data))
    ]
    found = [it for it in found if not it.name.startswith("._")]  # A Mac adds these.
    return str(min(found, key=lambda it: (len(it.parts), it.suffix != ".toml"))) if found else None


def _is_design(data: bytes) -> bool:
    return bool(re.search(rb'"format"\s*:\s*"labyrinth"', data))


def _sort_of(name: str) -> tuple[str, int]:
    if not _PLAIN_NAME.fullmatch(name):
        raise LabyrinthError(f"{excerpt(name)} is not a plain file name. Rename the file.")
    suffix = Path(name).suffix.lower()
    return next((it for suffixes, it in _SORTS.items() if suffix in suffixes.split()), _OTHER)
