"""Arcs of any sweep and filled shapes, read back from what is written."""

import io
import subprocess

import numpy as np
import pytest
from PIL import Image

from labyrinth.formats import png, svg
from labyrinth.geometry import curves
from labyrinth.model.document import Document, Sheet, Strokes

ARCS = [(50, 50, 40, 0.3, 5.5), (50, 50, 25, 2, -0.4), (30, 60, 7, -1, -3.3)]


def pixels_of(item, suffix, program):
    """Ten a millimetre, true where there is ink."""
    document, file = Document((Sheet(100, 100, (item,)),), None, 254), io.BytesIO()
    (svg if suffix == "svg" else png).write(document, file)
    if suffix == "svg":
        command = [program("rsvg-convert"), "-w", "1000", "-b", "white"]
        file = io.BytesIO(subprocess.check_output(command, input=file.getvalue()))
    return np.asarray(Image.open(file).convert("L")) < 128


@pytest.mark.parametrize("arc", ARCS)
@pytest.mark.parametrize("suffix", ["svg", "png"])
def test_an_arc_is_drawn_on_its_circle_through_its_sweep(arc, suffix, program):
    x, y, radius, start, sweep = arc
    rows, cols = np.nonzero(pixels_of(Strokes(curves.arcs(*arc), 0.4), suffix, program))
    spokes = (cols + 0.5) / 10 - x + 1j * ((rows + 0.5) / 10 - y)
    turned = np.angle(spokes * np.exp(-1j * (start + sweep / 2)))
    assert np.abs(np.abs(spokes) - radius).max() < 0.32
    assert [-turned.min(), turned.max()] == pytest.approx([abs(sweep) / 2] * 2, abs=0.35 / radius)


@pytest.mark.parametrize("arc", ARCS)
def test_an_arc_is_measured_bounded_and_flattened(arc):
    lines = curves.arcs(*arc)
    assert curves.length(lines) == pytest.approx(arc[2] * abs(arc[4]))
    assert curves.length(curves.flattened(lines)) == pytest.approx(curves.length(lines), rel=1e-3)
    for line in lines[:, None]:
        points = curves.sampled(line)
        assert np.abs(np.hypot(*(points - arc[:2]).T) - arc[2]).max() < 0.003
        for axis in (0, 1):
            low, high = curves.spans(line, axis)
            assert low <= points[:, axis].min() <= points[:, axis].max() <= high


@pytest.mark.parametrize("suffix", ["svg", "png"])
def test_a_filled_shape_keeps_its_hole(suffix, program):
    rings = curves.arcs(50, 50, [40, 20], 0, [2 * np.pi, -2 * np.pi])
    inked = pixels_of(Strokes(rings, 0, filled=True), suffix, program)
    assert inked.sum() / 100 == pytest.approx(np.pi * (40**2 - 20**2), rel=0.005)
