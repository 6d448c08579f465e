"""Small fonts in which every character is an upright bar."""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.TupleVariation import TupleVariation

EM = 1000


def bar_font(path, characters, stem=100, cff=False, variable=False, rights=0):
    """A variable one has a stem as wide as its weight, which is 100 by default."""
    builder, names = FontBuilder(EM, isTTF=not cff), [".notdef", "bar"]
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "bar"))
    pen = T2CharStringPen(EM, None) if cff else TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in (0, 700), (stem, 700), (stem, 0):
        pen.lineTo(corner)
    pen.closePath()
    if cff:
        builder.setupCFF("Bars", {}, dict.fromkeys(names, pen.getCharString()), {})
    else:
        builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (EM, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Bars", "styleName": "Regular", "psName": "Bars"})
    builder.setupOS2(fsType=rights)
    builder.setupPost()
    if variable:
        builder.setupFvar([("wght", 100, 100, 900, "Weight")], [])
        moves = [(0, 0), (0, 0), (800, 0), (800, 0), *[(0, 0)] * 4]
        builder.setupGvar({"bar": [TupleVariation({"wght": (0, 1, 1)}, moves)]})
    builder.save(path)
