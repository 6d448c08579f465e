"""DXF in real units, through ezdxf. Its y axis runs up from the bottom left corner."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import ezdxf
import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry.curves import stroke_starts
from labyrinth.model.document import Box, Document, Group, Strokes
from labyrinth.model.survey import Survey


def write(document: Document, file: BinaryIO) -> None:
    """A sheet whose layers hold only joined strokes."""
    sheet = document.sheets[0]
    with _drawing(file, ezdxf.units.MM, sheet.width, sheet.height) as space:
        for layer in (item for item in sheet.items if isinstance(item, Group)):
            for strokes in (item for item in layer.items if isinstance(item, Strokes)):
                lines = strokes.on_sheet()
                for chain in np.split(lines, np.flatnonzero(stroke_starts(lines)))[1:]:
                    points = np.vstack([chain[:, [0, 1, 4]], [*chain[-1, 2:4], 0]])
                    # Turning the y axis over turns clockwise arcs into negative bulges.
                    points[:, 1:] = -np.column_stack(
                        [points[:, 1], np.tan(points[:, 2] * np.pi / 8)]
                    )
                    _polyline(space, layer.name, points + np.array([0, sheet.height, 0]))


def write_survey(survey: Survey, file: BinaryIO) -> None:
    scale = 1 / survey.unit[1]
    units = ezdxf.units.FT if survey.imperial else ezdxf.units.M

    def upright(points: Any) -> Array:
        flipped: Array = (np.array(points) * [1, -1] + [0, survey.height]) * scale
        return flipped

    with _drawing(file, units, survey.width * scale, survey.height * scale) as space:
        for line in survey.centre_lines:
            _polyline(space, "centre lines", upright(line))
        for polygon in survey.outlines:
            for ring in (polygon.exterior, *polygon.interiors):
                _polyline(space, "outlines", upright(ring.coords))
        space.doc.layers.add("entrances")
        for label, x, y in survey.entrances:
            text = space.add_text(
                label, height=survey.path_width * scale, dxfattribs={"layer": "entrances"}
            )
            text.set_placement(upright([x, y]).tolist())


def _polyline(space: Any, layer: str, points: Array) -> None:
    if layer not in space.doc.layers:
        space.doc.layers.add(layer)
    closed = len(points) > 2 and bool(np.all(points[0, :2] == points[-1, :2]))
    vertices = np.zeros((len(points) - closed, 5))
    vertices[:, [0, 1, 4][: points.shape[1]]] = points[: len(vertices)].round(6)
    # Adding the points through the constructor appends them one by one, in quadratic time.
    space.add_lwpolyline([], close=closed, dxfattribs={"layer": layer}).lwpoints.set(vertices)


@contextmanager
def _drawing(file: BinaryIO, units: int, width: float, height: float) -> Iterator[Any]:
    # This is ezdxf's only way to leave out the time and random identifiers.
    was_fixed = ezdxf.options.write_fixed_meta_data_for_testing
    ezdxf.options.write_fixed_meta_data_for_testing = True
    try:
        drawing = ezdxf.new("R2010", units=units)
        space = drawing.modelspace()
        space.reset_extents((0, 0, 0), (width, height, 0))
        space.reset_limits((0, 0), (width, height))
        # ezdxf takes a corner at the origin for "unset", and would leave the header without these.
        drawing.header["$EXTMIN"], drawing.header["$EXTMAX"] = (0, 0, 0), (width, height, 0)
        drawing.set_modelspace_vport(1.1 * max(width, height), (width / 2, height / 2))
        _polyline(space, "edge", Box(0, 0, width, height).outline()[[0, 1, 2, 3, 0], :2])
        yield space
        for name in sorted(drawing.entitydb.dxf_types_in_use()):  # Else added in a set's order.
            drawing.classes.add_class(name)
        text = io.TextIOWrapper(file, encoding="utf-8", newline="\n")
        drawing.write(text)
        text.detach()
    finally:
        ezdxf.options.write_fixed_meta_data_for_testing = was_fixed
