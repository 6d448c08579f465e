"""DXF in real units, through ezdxf. Its y axis runs up from the bottom left corner."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import ezdxf
import numpy as np
from ezdxf.document import Drawing
from ezdxf.enums import MTextEntityAlignment
from pyproj import CRS, Transformer

from labyrinth.base.arrays import Array
from labyrinth.geometry.curves import stroke_starts
from labyrinth.geometry.earth import Anchor
from labyrinth.model.document import Box, Document, Group, Strokes
from labyrinth.model.survey import Survey

# AutoCAD's colour numbers: red, blue, green, magenta, cyan, orange, then all round the wheel.
_COLOURS = (1, 5, 3, 6, 4, 30, *range(12, 250, 20), *range(24, 250, 20), *range(21, 250, 20))
_ESCAPES = str.maketrans({"%": "%{}", "^": "^ ", "\\": r"\\{}", "{": r"\{", "}": r"\}"})
_JULIAN_2000 = 2451545.0
_SYSTEM = (
    '<Dictionary version="1.0" xmlns="http://www.osgeo.org/mapguide/coordinatesystem">'
    '<Alias id="{code}" type="CoordinateSystem"><ObjectId>{name}</ObjectId>'
    "<Namespace>EPSG Code</Namespace></Alias><Axis><CoordinateSystemAxis>"
    "<AxisOrder>1</AxisOrder><AxisAbbreviation>E</AxisAbbreviation>"
    "</CoordinateSystemAxis></Axis></Dictionary>"
)


def write(document: Document, file: BinaryIO) -> None:
    """A sheet whose layers hold only joined strokes. If none is its edge, a rectangle is."""
    sheet = document.sheets[0]
    layers = [item for item in sheet.items if isinstance(item, Group)]
    corners = Box(0, 0, sheet.width, sheet.height).outline()[[0, 1, 2, 3, 0], :2]
    with _drawing(file, ezdxf.units.MM, corners) as space:
        if all(layer.name != "edge" for layer in layers):
            _polyline(space, "edge", corners)
        for layer in layers:
            for strokes in (item for item in layer.items if isinstance(item, Strokes)):
                lines = strokes.on_sheet()
                _curves(space, layer.name, lines, lambda at: at * [1, -1] + [0, sheet.height])


def write_survey(survey: Survey, file: BinaryIO) -> None:
    """In the crew's unit from the bottom left corner, or in UTM metres if it is on the Earth."""
    scale = 1 if survey.anchor else 1 / survey.unit[1]
    system = _grid_for(survey.anchor) if survey.anchor else None
    project = system and Transformer.from_crs("EPSG:4326", system, always_xy=True).transform

    def placed(points: Any) -> Array:
        if survey.anchor and project:
            return np.column_stack(project(*survey.anchor.positions(np.array(points)).T))
        flipped: Array = (np.array(points) * [1, -1] + [0, survey.height]) * scale
        return flipped

    edge = placed(survey.land.exterior.coords)
    with _drawing(file, ezdxf.units.M if scale == 1 else ezdxf.units.FT, edge) as space:
        _polyline(space, "edge", edge)
        rings = (ring for area in survey.outlines for ring in (area.exterior, *area.interiors))
        for layer, lines in (
            ("centre lines", survey.centre_lines if survey.arcs is None else ()),
            ("outlines", [ring.coords for ring in rings]),
            ("obstacles", [ring.coords for ring in survey.land.interiors]),
            ("escapes", survey.escapes),
        ):
            for line in lines:
                _polyline(space, layer, placed(line))
        if survey.arcs is not None:
            _curves(space, "centre lines", survey.arcs, placed)
        _curves(space, "edging", survey.edging, placed)
        for kind, name, x, y, _ in survey.marks:
            _text(space, f"{kind}s", name, placed([(x, y)])[0], survey.path_width * scale)
        if system:
            _state(space, system, edge.min(axis=0), survey.path_width)


def _grid_for(anchor: Anchor) -> CRS:
    zone = int((anchor.longitude + 180) // 6) % 60 + 1
    is_polar = not -80 <= anchor.latitude <= 84
    return CRS((32600 if anchor.latitude >= 0 else 32700) + (61 if is_polar else zone))


def _state(space: Any, system: CRS, corner: Array, size: float) -> None:
    """The coordinate system: as text for people, and as GEODATA for CAD programs."""
    code = system.to_epsg()
    _text(space, "notes", f"EPSG:{code} ({system.name}), metres", corner - [0, 2 * size], size)
    space.doc.header.custom_vars.append("CRS", f"EPSG:{code}")
    geodata = space.new_geodata()
    geodata.dxf.coordinate_type = geodata.PROJECTED_GRID
    geodata.dxf.horizontal_units = geodata.dxf.vertical_units = ezdxf.units.M
    geodata.coordinate_system_definition = _SYSTEM.format(code=code, name=system.name)


def _text(space: Any, layer: str, text: str, at: Array, height: float) -> None:
    style = _on_layer(space, layer)
    if not re.search(r"%%|\^|\\", text):
        space.add_text(text, height=height, dxfattribs=style).set_placement(at.tolist())
        return
    # CAD programs read %%d, ^J and \U+00B0 as codes. Only in MTEXT do all agree how to escape them.
    text = text.translate(_ESCAPES)
    label = space.add_mtext(text, style | {"char_height": height})
    label.set_location(at.tolist(), attachment_point=MTextEntityAlignment.BOTTOM_LEFT)


def _curves(space: Any, layer: str, lines: Array, placed: Callable[[Array], Array]) -> None:
    for chain in np.split(lines, np.flatnonzero(stroke_starts(lines)))[1:]:
        # Turning the y axis over turns clockwise arcs into negative bulges.
        bulges = -np.tan(np.append(chain[:, 4], 0) * np.pi / 8)
        points = placed(np.vstack([chain[:, :2], chain[-1:, 2:4]]))
        _polyline(space, layer, np.column_stack([points, bulges]))


def _polyline(space: Any, layer: str, points: Array) -> None:
    closed = len(points) > 2 and bool(np.all(points[0, :2] == points[-1, :2]))
    vertices = np.zeros((len(points) - closed, 5))
    vertices[:, [0, 1, 4][: points.shape[1]]] = points[: len(vertices)].round(6)
    # Adding the points through the constructor appends them one by one, in quadratic time.
    space.add_lwpolyline([], close=closed, dxfattribs=_on_layer(space, layer)).lwpoints.set(
        vertices
    )


def _on_layer(space: Any, name: str) -> dict[str, str]:
    """The attributes that put an entity on a layer. Cutters tell layers apart by their colour."""
    layers = space.doc.layers
    if name not in layers:
        taken = {layer.color for layer in layers}
        layers.add(name, color=next((it for it in _COLOURS if it not in taken), _COLOURS[0]))
    return {"layer": name}


class _ReproducibleDrawing(Drawing):  # type: ignore[misc]
    """Leaves out the times and random identifiers that ezdxf adds just before it writes."""

    def update_all(self) -> None:
        super().update_all()
        for name in ("$TDCREATE", "$TDUCREATE", "$TDUPDATE", "$TDUUPDATE"):
            self.header[name] = _JULIAN_2000
        for name in ("$VERSIONGUID", "$FINGERPRINTGUID"):
            self.header[name] = "{00000000-0000-0000-0000-000000000000}"
        for name in ("CREATED_BY_EZDXF", "WRITTEN_BY_EZDXF"):
            self.ezdxf_metadata()[name] = "ezdxf"


@contextmanager
def _drawing(file: BinaryIO, units: int, edge: Array) -> Iterator[Any]:
    """Gives the model space of a new drawing that spans this edge, and then writes the drawing."""
    drawing = _ReproducibleDrawing.new("R2010")
    drawing.units = units
    drawing.header["$MEASUREMENT"] = int(units != ezdxf.units.FT)
    space = drawing.modelspace()
    low, high = tuple(edge.min(axis=0).tolist()), tuple(edge.max(axis=0).tolist())
    space.reset_extents((*low, 0), (*high, 0))
    space.reset_limits(low, high)
    # ezdxf takes a corner at the origin for "unset", and would leave the header without these.
    drawing.header["$EXTMIN"], drawing.header["$EXTMAX"] = (*low, 0), (*high, 0)
    middle = tuple(np.add(low, high) / 2)
    drawing.set_modelspace_vport(1.1 * float(np.ptp(edge, axis=0).max()), middle)
    yield space
    for name in sorted(drawing.entitydb.dxf_types_in_use()):  # Else added in a set's order.
        drawing.classes.add_class(name)
    text = io.TextIOWrapper(file, encoding="utf-8", newline="\n")
    drawing.write(text)
    text.detach()
