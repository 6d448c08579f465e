"""The fonts that a PDF embeds. Plain text uses reportlab's subsets of the built-in font.

For shaped text a font is made afresh, with one glyph for each cluster. So TrueType, OpenType and
variable fonts are all embedded alike, and each code stands for exactly the characters that it
shows, which keeps the text searchable.
"""

import hashlib
import io
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

from reportlab.pdfbase.pdfdoc import (
    BasicFonts,
    PDFArray,
    PDFDictionary,
    PDFName,
    PDFStream,
    PDFZCompress,
)

from labyrinth.text.faces import Face
from labyrinth.text.fonts import Font
from labyrinth.text.words import has_right_to_left

if TYPE_CHECKING:
    from labyrinth.text.shaping import Cluster

_FIRST_CODE, _CODES = 33, 223  # Readers give 32 and the codes below it meanings of their own.
_EM = 2000
_SYMBOLIC = 4


class EmbeddedFonts:
    def __init__(self, pdf: Any) -> None:
        self._pdf = pdf  # reportlab's PDFDocument
        self._known: dict[Cluster, tuple[str, int]] = {}
        self._open: dict[Face, str] = {}
        self._fonts: dict[str, list[Cluster]] = {}

    def runs(self, font: Font, text: str) -> list[tuple[str, bytes]]:
        """The names of embedded fonts, and the codes in them, that spell a line."""
        if font.is_plain(text):
            runs = font.parsed.splitString(text, self._pdf)
            return [(font.parsed.getSubsetInternalName(n, self._pdf), codes) for n, codes in runs]
        coded = [self._code(piece) for cluster in font.shaped(text) for piece in _pieces(cluster)]
        return [
            (f"/{name}", bytes(code for _, code in run))
            for name, run in groupby(coded, lambda pair: pair[0])
        ]

    def embed(self) -> Any:
        """Add the fonts that were used to the file. Returns a reference to their list."""
        listed = self._pdf.idToObject[BasicFonts]
        for font in self._pdf.delayedFonts:
            font.addObjects(self._pdf)
        for name, clusters in self._fonts.items():
            listed[name] = self._pdf.Reference(_font(self._pdf, clusters))
        return self._pdf.Reference(listed)

    def _code(self, cluster: "Cluster") -> tuple[str, int]:
        if cluster not in self._known:
            name = self._open.get(cluster.face)
            if name is None or len(self._fonts[name]) == _CODES:
                name = self._open[cluster.face] = f"S{len(self._fonts) + 1}"
            held = self._fonts.setdefault(name, [])
            self._known[cluster] = name, _FIRST_CODE + len(held)
            held.append(cluster)
        return self._known[cluster]


def _pieces(cluster: "Cluster") -> Iterator["Cluster"]:
    """Readers turn right-to-left text round by the character, so each needs a code of its own."""
    if len(cluster.text) < 2 or not has_right_to_left(cluster.text):
        yield cluster
        return
    share = cluster.advance / len(cluster.text)
    for index, character in enumerate(reversed(cluster.text)):
        glyphs = () if index else cluster.glyphs
        yield cluster._replace(text=character, glyphs=glyphs, advance=share)


def _font(pdf: Any, clusters: list["Cluster"]) -> Any:
    data, bounds = _true_type(clusters)
    tag = "".join(chr(ord("A") + byte % 26) for byte in hashlib.sha256(data).digest()[:6])
    name = PDFName(f"{tag}+{clusters[0].face.name}")
    descriptor = {
        "Type": PDFName("FontDescriptor"),
        "FontName": name,
        "Flags": _SYMBOLIC,
        "FontBBox": PDFArray([round(1000 * edge / _EM) for edge in bounds]),
        "FontFile2": PDFStream(PDFDictionary({"Length1": len(data)}), data, [PDFZCompress]),
    } | {"Ascent": 900, "Descent": -250, "CapHeight": 720, "ItalicAngle": 0, "StemV": 90}
    return PDFDictionary(
        {
            "Type": PDFName("Font"),
            "Subtype": PDFName("TrueType"),
            "BaseFont": name,
            "FirstChar": _FIRST_CODE,
            "LastChar": _FIRST_CODE + len(clusters) - 1,
            "Widths": PDFArray([round(1000 * cluster.advance) for cluster in clusters]),
            "FontDescriptor": pdf.Reference(PDFDictionary(descriptor)),
            "ToUnicode": PDFStream(None, _to_unicode(clusters), [PDFZCompress]),
        }
    )


def _to_unicode(clusters: list["Cluster"]) -> bytes:
    texts = ((cluster.text or " ").encode("utf-16-be").hex() for cluster in clusters)
    entries = "".join(
        f"1 beginbfchar\n<{code:02x}> <{text}>\nendbfchar\n"
        for code, text in enumerate(texts, _FIRST_CODE)
    )
    return (
        "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n"
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
        "/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n"
        f"1 begincodespacerange\n<00> <ff>\nendcodespacerange\n{entries}"
        "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend"
    ).encode()


def _true_type(clusters: list["Cluster"]) -> tuple[bytes, tuple[int, ...]]:
    """The font file, and the box that holds any of its glyphs."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.transformPen import TransformPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen
    from fontTools.ttLib import newTable
    from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

    names = {code: f"g{code}" for code in range(_FIRST_CODE, _FIRST_CODE + len(clusters))}
    glyphs, advances = {".notdef": TTGlyphPen(None).glyph()}, {".notdef": 0}
    for name, cluster in zip(names.values(), clusters, strict=True):
        pen, scale = TTGlyphPen(None), _EM / cluster.face.em
        for glyph, x, y in cluster.glyphs:
            placed = TransformPen(Cu2QuPen(pen, 0.5), (scale, 0, 0, scale, x * scale, y * scale))
            cluster.face.shaper.draw_glyph_with_pen(glyph, placed)
        glyphs[name], advances[name] = pen.glyph(), max(0, round(_EM * cluster.advance))
    builder = FontBuilder(_EM)
    builder.updateHead(created=0, modified=0)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics({name: (advances[name], glyphs[name].xMin) for name in glyphs})
    builder.setupHorizontalHeader(ascent=round(0.9 * _EM), descent=round(-0.25 * _EM))
    builder.setupNameTable({"psName": clusters[0].face.name})
    builder.setupPost(keepGlyphNames=False)
    cmap = builder.font["cmap"] = newTable("cmap")
    cmap.tableVersion, cmap.tables = 0, []
    # Readers look a symbolic font's codes up in one or the other.
    for platform, format, offset in ((1, 6, 0), (3, 4, 0xF000)):
        table = CmapSubtable.newSubtable(format)
        table.platformID, table.platEncID, table.language = platform, 0, 0
        table.cmap = {offset + code: name for code, name in names.items()}
        cmap.tables.append(table)
    builder.save(file := io.BytesIO())
    head = builder.font["head"]
    return file.getvalue(), (head.xMin, head.yMin, head.xMax, head.yMax)
