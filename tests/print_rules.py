"""What a PDF page asks of a printer, read from its content stream with pypdf."""

import math
from dataclasses import dataclass, field

from pypdf.generic import ContentStream


@dataclass
class Demands:
    operators: set = field(default_factory=set)
    line_widths: set = field(default_factory=set)  # points
    type_sizes: set = field(default_factory=set)
    greys: set = field(default_factory=set)


def demands(page):
    found, scale, saved, size = Demands(), 1.0, [], 0.0
    for operands, operator in ContentStream(page.get_contents(), page.pdf).operations:
        found.operators.add(name := operator.decode())
        if name == "q":
            saved.append(scale)
        elif name == "Q":
            scale = saved.pop()
        elif name == "cm":
            scale *= math.hypot(*operands[:2])
        elif name == "w":
            found.line_widths.add(operands[0] * scale)
        elif name == "Tf":
            size = operands[1] * scale
        elif name == "Tj":
            found.type_sizes.add(size)
        elif name in ("g", "G"):
            found.greys.add(float(operands[0]))
    return found


def assert_printable(page):
    found = demands(page)
    assert not found.operators & {"rg", "RG", "k", "K", "gs", "Do", "sc", "SC"}
    assert min(found.line_widths, default=1) >= 0.75
    assert min(found.type_sizes, default=7) >= 7
    assert all(grey <= 0.9 or grey == 1 for grey in found.greys)
    for font in page["/Resources"]["/Font"].values():
        assert "/FontFile2" in font.get_object()["/FontDescriptor"]
    return found
