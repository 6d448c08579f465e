"""Second opinions that share no code with the package."""

import numpy as np
import pdfplumber
import pypdfium2
from networkx import Graph, connected_components
from PIL import Image, ImageDraw

PUBLISHED = (
    "0-47 1-37 2-10 3-22 4-57 5-18 6-36 7-52 8-55 9-50 11-12 13-40 14-27 15-56 16-35 17-51 19-32 "
    "20-54 21-39 23-38 24-28 25-31 26-44 29-34 30-41 33-46 42-45 43-49 48-53"
)
PUBLISHED_SHA256 = "4fd0acf830bd822f25dec87686132cf55b11ded84ddb1bdace89a726aaf7582e"
MM_A_POINT = 25.4 / 72

_JOINS = {"0": (), "1": ("NW", "SE"), "2": ("NE", "SW"), "3": ("NS", "EW")}
_MIDPOINTS = {"N": (0, 1), "S": (2, 1), "W": (1, 0), "E": (1, 2)}


def _point(row, col, side):
    return 2 * row + _MIDPOINTS[side][0], 2 * col + _MIDPOINTS[side][1]


def trace(design, tiles=None):
    """The answer, the paths' lengths and the number of loops, from a graph's components."""
    graph = Graph()
    for row, line in enumerate(tiles or design["tiles"]):
        for col, tile in enumerate(line):
            for join in _JOINS[tile]:
                graph.add_edges_from(((row, col, join), _point(row, col, side)) for side in join)
    graph.add_edges_from((_point(*a), _point(*b)) for a, b in design["turns"])
    labels = {_point(*port): label for label, port in enumerate(design["endpoints"])}
    paths, loops = {}, 0
    for part in connected_components(graph):
        if ends := tuple(sorted(labels[node] for node in part if node in labels)):
            paths[ends] = sum(len(node) == 3 for node in part)
        else:
            loops += 1
    pairs = sorted(paths)
    return " ".join(f"{a}-{b}" for a, b in pairs), [paths[pair] for pair in pairs], loops


def raster(path, page=0, pixels_a_mm=6):
    shown = pypdfium2.PdfDocument(path)[page].render(scale=pixels_a_mm * MM_A_POINT)
    return np.asarray(shown.to_pil().convert("L"))


def read_tiles(pixels, pixels_a_mm, size, pitch, origin, inset=0.3536, bold=False):
    """Each tile's type, by where its ink is. `inset` is how far from a corner a bend passes."""

    def inked(row, col, x, y):
        x, y = origin[0] + (col + x) * pitch, origin[1] + (row + y) * pitch
        return pixels[int(y * pixels_a_mm), int(x * pixels_a_mm)] < 128

    near, far = inset, 1 - inset
    spots = {"1": [(near, near), (far, far)], "2": [(far, near), (near, far)], "3": [(0.5, 0.5)]}
    rows = []
    for row in range(size[1]):
        rows.append("")
        for col in range(size[0]):
            found = [t for t, at in spots.items() if all(inked(row, col, *xy) for xy in at)]
            found = ["3"] if bold and "3" in found else found  # A bold cross covers all the spots.
            assert len(found) <= 1, (row, col, found)
            rows[-1] += found[0] if found else "0"
    return rows


def pdf_text(path, page=0):
    return pypdfium2.PdfDocument(path)[page].get_textpage().get_text_range()


def text_boxes(path, page=0):
    """Each character's ink as left, bottom, right, top, in points."""
    text = pypdfium2.PdfDocument(path)[page].get_textpage()
    shown = [n for n in range(text.count_chars()) if text.get_text_range(n, 1).strip()]
    return np.array([text.get_charbox(n) for n in shown])


def overlapping(boxes, slack=0.35):
    """How many pairs of boxes overlap by more than `slack` both ways."""
    low = np.maximum(boxes[:, None, :2], boxes[None, :, :2])
    high = np.minimum(boxes[:, None, 2:], boxes[None, :, 2:])
    return int(np.triu(np.all(high - low > slack, axis=2), 1).sum())


def page_size_mm(path, page=0):
    with pdfplumber.open(path) as pdf:
        return pdf.pages[page].width * MM_A_POINT, pdf.pages[page].height * MM_A_POINT


def draw_mask(path, size, *shapes):
    """Shapes are (kind, box, dark)."""
    picture = Image.new("L", size, 255)
    for kind, box, dark in shapes:
        getattr(ImageDraw.Draw(picture), kind)(box, fill=0 if dark else 255)
    picture.save(path)
    return path


def ring_mask(path):
    outer, hole = ("ellipse", (0, 0, 299, 299), True), ("ellipse", (110, 110, 190, 190), False)
    return draw_mask(path, (300, 300), outer, hole)
