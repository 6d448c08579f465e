"""Decides which of a map file's outlines is the field, and which are its obstacles."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from labyrinth.base import limits, notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt, plural
from labyrinth.base.units import describe_area, roughly
from labyrinth.geometry import regions
from labyrinth.geometry.earth import DECIMALS, Anchor
from labyrinth.geometry.regions import Region
from labyrinth.layout.field import outlines
from labyrinth.layout.field.map_files import MapShape, read_shapes
from labyrinth.layout.field.outlines import Outline

_SLIVER = 0.02  # of an outline: neighbours that were drawn by eye overlap this much
_SAME = 0.9  # Outlines that share this much of their ground are one, drawn twice.
_SCRAP, _SCRAP_AREA = 0.05, 500  # of the field, and in square metres: too small to be another
_FIELD_AREA = 2500  # square metres
_SEAM = 0.25  # metres between fields that still count as touching
_NOTABLE_GAP, _NOTABLE_DATUM_ERROR = 10, 1  # metres
_MOST_LISTED = 30
_FIELD_NAME = re.compile(r"\b(field|paddock|parcel|maze)[\W\d]*$", re.IGNORECASE)
_OBSTACLE_NAME = re.compile(
    r"\b(wood|woodland|forest|copse|tree|pond|lake|barn|building|house|obstacle)s?[\W\d]*$",
    re.IGNORECASE,
)
# Folders in which tractors record their work, and in which our own maps hold the paths.
_WORK = re.compile(
    r"sections|coverage|(ab|curve|guidance)[ _]?lines?|contour[ _]path|recorded[ _]path"
    r"|(centre[ _]line|corridor|escape|route)s?|edging",
    re.IGNORECASE,
)


class _Choice(NamedTuple):
    """What `--parcel` can name."""

    label: str
    outline: Outline
    is_field: bool  # and not an obstacle in one


def read_boundary(path: Path, parcels: tuple[str, ...], imperial: bool) -> tuple[str, str | None]:
    """As WKT in degrees: the field less its obstacles, and any of them that lie along its edge.

    The summary tells what was taken.
    """
    shapes = read_shapes(path)
    try:
        return _MapReading(shapes, parcels, imperial).boundary()
    except LabyrinthError as error:
        raise LabyrinthError(f"{path}: {error}") from None


class _MapReading:
    """One file's shapes on a plan in metres, and what has been left out of them."""

    def __init__(self, shapes: list[MapShape], parcels: tuple[str, ...], imperial: bool) -> None:
        self.imperial, self.left_out = imperial, list[str]()
        self.parcels = list(dict.fromkeys(" ".join(it.split()).casefold() for it in parcels))
        self.shapes = self._in_wanted_folders(shapes)
        positions = shapely.get_coordinates([shape.geometry for shape in self.shapes])
        if not len(positions):
            raise LabyrinthError("it holds no shapes. Draw the field as a polygon.")
        lines = sum(shape.geometry.length > 0 for shape in self.shapes)
        if len(positions) - lines > limits.MAX_BOUNDARY_POINTS:  # Each may repeat its first point.
            raise LabyrinthError(
                f"it is past the limit of {limits.MAX_BOUNDARY_POINTS:,} points. Simplify it."
            )
        if not np.all(np.abs(positions) <= (360, 89)):
            raise LabyrinthError(
                "its coordinates are not longitude and latitude in degrees. Export it as WGS84, "
                "or with a .prj file that names its coordinate system."
            )
        self.anchor = Anchor(positions[0, 1], positions[0, 0], 0)

    def boundary(self) -> tuple[str, str | None]:
        found = self._outlines()
        chosen = self._chosen(_choices(found))
        field = _welded([it.outline.inner for it in chosen])
        name = " and ".join(excerpt(it.label) for it in chosen if it.outline.name or self.parcels)
        if field.geom_type != "Polygon":
            raise LabyrinthError(f"{name} do not all touch. Give --parcel for neighbours only.")
        self._check_size(field)
        self._check_not_enclosed(field, chosen[0].label)
        others = [it for it in found if all(it is not one.outline for one in chosen)]
        field, obstacles = self._obstacles(field, others, {it.outline.folder for it in chosen})
        blocked = shapely.union_all([it.outer for it in obstacles])
        land = self._one_piece(field - blocked)
        self._tell(name, field, land, obstacles, [it.outline for it in chosen])
        on_earth = shapely.transform(land, self.anchor.to_earth)
        on_earth = outlines.largest(shapely.set_precision(on_earth, 10**-DECIMALS))
        barred = shapely.transform(land.exterior & blocked.buffer(_SEAM), self.anchor.to_earth)
        kept = shapely.to_wkt([shapely.normalize(on_earth), barred], DECIMALS).tolist()
        return kept[0], kept[1] if barred.length else None

    def _in_wanted_folders(self, shapes: list[MapShape]) -> list[MapShape]:
        """Those that `--parcel` names, or else all but records of work."""
        folders = dict.fromkeys(shape.folder for shape in shapes)
        asked = set(self.parcels) - {shape.name.casefold() for shape in shapes}
        self.named_folders = [it for it in folders if it.casefold() in asked]
        self.parcels = [
            it for it in self.parcels if it not in map(str.casefold, self.named_folders)
        ]
        kept = self.named_folders or folders.keys() - _records_of_work(shapes)
        self.left_out += [f"the folder {excerpt(it)}" for it in folders if it not in kept]
        return [shape for shape in shapes if shape.folder in kept]

    def _outlines(self) -> list[Outline]:
        geometries = np.array([shape.geometry for shape in self.shapes])
        self.planned = planned = shapely.transform(geometries, self.anchor.to_plan)
        shapes = [it._replace(geometry=on) for it, on in zip(self.shapes, planned, strict=True)]
        # GeoJSON cuts a field in two at the antimeridian.
        is_cut = (np.abs(shapely.bounds(geometries)[:, ::2]) == 180).any(axis=1)
        if len(cut := np.flatnonzero(is_cut & (shapely.area(planned) > 0))):
            whole = shapes[cut[0]]._replace(geometry=_welded(shapely.make_valid(planned[cut])))
            shapes = [whole, *(it for n, it in enumerate(shapes) if n not in cut)]
        found, points = outlines.find(shapes)
        if not any(map(_is_closed, found)):
            raise LabyrinthError(
                "its line does not return to its start. Walk right round the field."
                if found
                else "it encloses nothing. Give a polygon, a track, or the corners in order."
            )
        self.left_out += [plural(points, "single point")] if points else []
        return found

    def _chosen(self, choices: list[_Choice]) -> list[_Choice]:
        fields = [it for it in choices if it.is_field]
        listed = self._listed((excerpt(it.label), it.outline.inner) for it in fields)
        by_label = {it.label.casefold(): it for it in choices}
        for parcel in self.parcels:
            if parcel not in by_label:
                raise LabyrinthError(
                    f"it has no field {excerpt(parcel)}. Give --parcel one of: {listed}."
                )
        if len(fields) > 1 and not self.parcels:
            raise LabyrinthError(
                f"it holds {len(fields)} fields: {listed}. Choose one with --parcel, "
                "or repeat that to join neighbours."
            )
        chosen = [by_label[parcel] for parcel in self.parcels] or fields
        for outline in (it.outline for it in chosen if it.outline.knot):
            east, north = self.anchor.positions(np.array(outline.knot.coords), 6)[0]
            remedy = "Mend it in a map editor"
            raise LabyrinthError(
                f"its outline crosses itself near {north:.6f},{east:.6f}. "
                f"{'List the corners in order' if outline.form == 'points' else remedy}."
            )
        return chosen

    def _check_size(self, field: Region) -> None:
        corners = shapely.get_coordinates(field.minimum_rotated_rectangle)[:3]
        short, long = sorted(np.hypot(*np.diff(corners, axis=0).T) / 1000)
        if long > limits.MAX_LENGTH_MM / 1e6:
            raise LabyrinthError(
                f"the field is {long:,.1f} km by {short:,.1f} km, past the limit for a field of "
                f"{limits.MAX_LENGTH_MM / 1e6:g} km a side and {limits.MAX_OUTLINED_TILES:,} "
                "tiles. Draw the maze's own ground, in degrees of longitude and latitude."
            )

    def _check_not_enclosed(self, field: Region, label: str) -> None:
        """If the true outline fails to close, its pond must not be taken for the field."""
        around = self.planned[~shapely.intersects(self.planned, field.buffer(_SEAM))]
        hull = shapely.GeometryCollection(list(around[shapely.area(around) == 0])).convex_hull
        if not self.parcels and hull.area > 2 * field.area and hull.contains(field):
            raise LabyrinthError(
                f"lines or points that do not join up surround its outline of {self._area(field)}. "
                f"Join them in order, or give --parcel {excerpt(label)} if that is the field."
            )

    def _obstacles(
        self, field: Region, others: list[Outline], own_folders: set[str]
    ) -> tuple[Region, list[Outline]]:
        """The field, cut to any second drawing of it, and all else that lies in or across it."""
        obstacles, apart = [], []
        for other in others:
            shared = (field & other.outer).area if field.intersects(other.outer) else 0
            if _is_closed(other) and shared > _SAME * field.area and other.outer.area > shared / 2:
                if shared < _SAME * other.outer.area:
                    apart.append(other)  # the farm round the field
                else:
                    field = outlines.largest(field & other.inner)
                    self.left_out.append(f"{_called(other)} (the same outline again)")
            elif other.form == "hole" and shared > (1 - _SLIVER) * field.area:
                continue  # The field lies in this clearing.
            elif shared > 1e-3:
                obstacles.append(other)
            elif other.form != "hole":
                apart.append(other)
        if apart:
            self.left_out.append(self._listed((_called(it), it.outer) for it in apart))
        for folder in sorted({it.folder for it in obstacles} - own_folders):
            if folder not in self.named_folders and _are_strips(obstacles, folder):
                if not self.parcels:
                    raise self._which_folders(folder)
                obstacles = [it for it in obstacles if it.folder != folder]
                self.left_out.append(f"the folder {excerpt(folder)}")
        return field, obstacles

    def _which_folders(self, doubtful: str) -> LabyrinthError:
        counts = Counter(shape.folder for shape in self.shapes)
        folders = ", ".join(f"{excerpt(it)} ({plural(n, 'shape')})" for it, n in counts.items())
        return LabyrinthError(
            f"the folder {excerpt(doubtful)} may hold worked strips or obstacles. "
            f"Give --parcel for each folder to use: {folders}."
        )

    def _one_piece(self, land: Region) -> Region:
        kept = outlines.largest(land)
        if not kept.area:
            raise LabyrinthError("obstacles cover the whole field. Remove those that are none.")
        if land.area - kept.area > max(1, _SLIVER * land.area):
            notes.warn(
                f"obstacles cut the field apart, and {self._area(land - kept)} of it is left "
                "without paths. To use it all, leave a way through them in the map."
            )
        return kept

    def _tell(
        self, name: str, field: Region, land: Region, obstacles: list[Outline], own: list[Outline]
    ) -> None:
        said = f"Taken as the field: {name or 'the outline'}, {self._area(field)}."
        if obstacles:
            listed = self._listed((_called(it), it.outer & field) for it in obstacles)
            said += f" Obstacles: {listed}. That leaves {self._area(land)}."
        notes.note(said if obstacles else f"{said} No obstacles.")
        if self.left_out:
            notes.note(f"Left out of the map: {', '.join(self.left_out[:_MOST_LISTED])}.")
        if (gap := max(it.gap for it in own)) > _NOTABLE_GAP:
            notes.note(
                f"A gap of {roughly(1000 * gap, self.imperial)} in the field's outline is closed "
                "with a straight line."
            )
        worst = max(self.shapes, key=lambda shape: shape.datum_error)
        if (error := worst.datum_error) > _NOTABLE_DATUM_ERROR:
            within = f"only to within {error:g} m" if error < np.inf else "with unknown accuracy"
            notes.warn(
                f"the boundary is on {worst.datum}, which is placed on WGS84 {within}. "
                "The field's shape and the stakes' distances hold, but GPS positions may be that "
                "far out. To cut by GPS, export it as WGS84 with your country's datum grid."
            )

    def _area(self, region: Region) -> str:
        return describe_area(region.area, self.imperial)

    def _listed(self, named: Iterable[tuple[str, Region]]) -> str:
        entries = [f"{name} ({self._area(region)})" for name, region in named]
        more = len(entries) - _MOST_LISTED
        return ", ".join(entries[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def _is_closed(outline: Outline) -> bool:
    return outline.form not in ("hole", "open line")


def _called(outline: Outline) -> str:
    if outline.form == "hole":
        return "a hole"
    if outline.name:
        return excerpt(outline.name)
    return "an outline" if _is_closed(outline) else "a line"


def _records_of_work(shapes: list[MapShape]) -> set[str]:
    """The folders that are named as such, unless the largest shape of all is in one."""
    work = {shape.folder for shape in shapes if _WORK.fullmatch(shape.folder)}
    ground = [it.geometry.envelope.area for it in shapes if work and it.folder not in work]
    worked = [it.geometry.area for it in shapes if it.folder in work]
    return work if ground and max(ground) >= max(worked) else set()


def _welded(fields: Iterable[Region]) -> Region:
    """One region, without the seams between neighbours."""
    if len(fields := list(fields)) == 1 and fields[0].geom_type == "Polygon":
        return fields[0]
    grown = shapely.union_all(shapely.buffer(fields, _SEAM / 2, join_style="mitre"))
    return grown.buffer(-_SEAM / 2, join_style="mitre")


def _are_strips(obstacles: list[Outline], folder: str) -> bool:
    """Whether the folder's shapes lie side by side, as a tractor's passes do."""
    shapes = [it.outer.buffer(_SEAM) for it in obstacles if it.folder == folder]
    return len(shapes) > 2 and 3 * len(regions.welded(shapes)) <= len(shapes)


def _choices(found: list[Outline]) -> list[_Choice]:
    """The closed outlines, fields first, each with a label of its own."""
    closed = [it for it in found if _is_closed(it)]
    fields = set(_fields(closed))
    order = sorted(range(len(closed)), key=lambda index: index not in fields)
    uses = Counter(closed[index].name.casefold() for index in fields)
    seen, choices = Counter[str](), []
    for index in order:
        name = closed[index].name
        seen[key := name.casefold()] += 1
        is_alone = name and seen[key] == 1 and uses[key] < 2
        label = name if is_alone else f"{name} {seen[key]}".strip()
        choices.append(_Choice(label, closed[index], index in fields))
    return choices


def _fields(closed: list[Outline]) -> Iterator[int]:
    """An outline is a field unless it overlaps a larger one, or is named as an obstacle."""
    grounds = np.array([it.outer for it in closed])
    areas, tree = shapely.area(grounds), shapely.STRtree(grounds)
    is_settled = np.array([bool(_OBSTACLE_NAME.search(it.name)) for it in closed])
    # A field may be called "By the Wood", so the name counts only if it holds no other outline.
    holder, held = tree.query(grounds, "contains_properly")
    is_settled[holder[areas[held] < _SAME * areas[holder]]] = False
    is_settled &= not is_settled.all()
    is_settled |= areas < min(_SCRAP * areas[~is_settled].max(), _SCRAP_AREA)
    for index in np.argsort(-areas, kind="stable").tolist():
        if is_settled[index]:
            continue
        is_settled[index] = True
        near = tree.query(grounds[index], "intersects")
        near = near[~is_settled[near]]
        shared = shapely.area(shapely.intersection(grounds[index], grounds[near]))
        overlaps = shared > _SLIVER * areas[near]
        is_settled[near[overlaps]] = True
        yield index
        yield from _in_doubt(closed, index, near[overlaps & (shared < _SAME * areas[index])])


def _in_doubt(closed: list[Outline], field: int, inside: Array) -> list[int]:
    """The outlines in a field that may be fields too, so that the user must be asked.

    They are named as fields, or are large and fill half of it, or were drawn where it was not.
    Or they lie mostly outside it and could hold a maze, so that it may be a wood across them.
    """
    ground, form = closed[field].outer, closed[field].form
    area, is_nameless = ground.area, not _FIELD_NAME.search(closed[field].name)
    large = [n for n in inside if closed[n].outer.area > _SCRAP * area]
    is_crowded = sum(closed[n].outer.area for n in large) > area / 2
    return [
        n
        for n in inside.tolist()
        if _FIELD_NAME.search(closed[n].name)
        or (
            is_nameless
            and (closed[n].outer - ground).area > max(_FIELD_AREA, closed[n].outer.area / 2)
        )
        or (n in large and (is_crowded or form == "points" != closed[n].form))
    ]
