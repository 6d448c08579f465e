import ezdxf
import ezdxf.bbox
import ezdxf.path
import numpy as np
import pytest
import shapely
from lxml import etree

from tests import oracles
from tests.commands import saved

MM_A_PIXEL = 25.4 / 96


@pytest.fixture
def plotted():
    vpype = pytest.importorskip("vpype")
    return lambda name: vpype.read_multilayer_svg(name, quantization=0.05)


def test_vpype_reads_the_layers_and_the_pen_travels_little(cli, plotted):
    cli("generate --size 10x10 --paths 8 --seed 1 -o sheet.svg")
    cli("render sheet.json --plotter -o plot.svg")
    sheet, plot = plotted("sheet.svg").layers[1], plotted("plot.svg")
    assert sorted(plot.layers) == [1, 2, 3]
    assert len(plot.layers[2]) >= 16
    assert not etree.parse("plot.svg").xpath("//*[local-name()='text']")
    lines, overpasses = plot.layers[1], "".join(saved("sheet.json")["tiles"]).count("3")
    assert len(lines) == 8 + overpasses + 16  # one more stroke for each gap, and the marks
    assert lines.length() == pytest.approx(sheet.length(), rel=0.001)
    assert lines.pen_up_length()[0] < sheet.pen_up_length()[0] / 4


def test_a_perfect_mazes_centre_lines_are_cut_once(cli):
    made = cli("maze --size 4x4 --style chords --width 1m --seed 1 -o x.dxf")
    lines = [shapely.LineString(line.get_points("xy")) for line in polylines("x.dxf", "1 lines")]
    assert sum(line.length for line in lines) == pytest.approx(15 * made["tile_mm"])
    assert shapely.union_all(lines).length == pytest.approx(15 * made["tile_mm"])


def polylines(name, layer):
    return ezdxf.readfile(name).modelspace().query(f'LWPOLYLINE[layer=="{layer}"]')


def test_dxf_has_the_true_size_and_the_right_tiles(cli):
    made = cli("generate --size 7x3 --paths 4 --width 2m --height 1m --seed 1 -o x.dxf")
    drawing = ezdxf.readfile("x.dxf")
    assert drawing.units == ezdxf.units.MM
    assert not drawing.audit().has_errors
    assert drawing.header["$EXTMIN"] == (0, 0, 0)
    assert drawing.header["$EXTMAX"][:2] == drawing.header["$LIMMAX"] == (2000, 1000)
    assert list(ezdxf.bbox.extents(drawing.modelspace()).size)[:2] == pytest.approx(
        [2000, 1000], abs=0.1
    )
    ink = shapely.MultiLineString(
        [
            [(p.x, 1000 - p.y) for p in ezdxf.path.make_path(line).flattening(0.01)]
            for line in polylines("x.dxf", "1 lines")
        ]
    )
    spots = {"1": (0.35355, 0.35355), "2": (0.64645, 0.35355), "3": (0.5, 0.5)}
    for row, tiles in enumerate(saved("x.json")["tiles"]):
        for col, tile in enumerate(tiles):
            point = np.add(spots[tile], (col, row)) * made["tile_mm"] + made["origin_mm"]
            assert ink.distance(shapely.Point(point)) < 0.1


@pytest.mark.parametrize("command", ["generate --message Да", "generate --style ribbon", "maze"])
def test_outlines_are_closed_welded_and_cover_the_ink(cli, command):
    cli(f"{command} --size 8x8 --width 50cm --seed 1 -o x.pdf")
    style = "--style ribbon" if "ribbon" in command else ""
    cli(f"render x.json --width 50cm {style} --outlines -o x.dxf")
    lines = [
        line
        for layer in ("1 lines", "2 labels", "3 captions")
        for line in polylines("x.dxf", layer)
    ]
    assert all(line.closed for line in lines)
    rings = [shapely.Polygon(line.get_points("xy")) for line in lines]
    assert shapely.MultiLineString([ring.exterior for ring in rings]).is_simple
    depths = [sum(other.contains(ring) for other in rings) for ring in rings]
    area = sum(
        ring.area * (1 if depth % 2 else -1) for ring, depth in zip(rings, depths, strict=True)
    )
    assert area == pytest.approx(
        np.sum(255 - oracles.raster("x.pdf").astype(int)) / 255 / 36, rel=0.03
    )


def test_letters_that_meet_at_a_corner_are_cut_apart(cli):
    cli("generate --size 4x4 --width 50cm --seed 1 --title XKAKAX --outlines -o x.dxf")
    rings = [shapely.LinearRing(line.get_points("xy")) for line in polylines("x.dxf", "3 captions")]
    assert shapely.MultiLineString(rings).is_simple
