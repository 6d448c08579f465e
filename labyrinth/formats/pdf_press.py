"""What a printing press wants of a PDF: its inks, and the declarations of PDF/X-1a."""

from typing import Any

from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFString

from labyrinth.base.inks import Ink, is_grey, process
from labyrinth.formats import reportlab_private
from labyrinth.model.document import BLACK, PRINTING_CONDITION, Finish

_DATE = "D:20000101000000+00'00'"  # It must have one, and the same job gives the same bytes.


class Colours:
    """The operators that set colours, and the spot inks that they name."""

    def __init__(self, finish: Finish) -> None:
        self._finish = finish
        self._spots: dict[str, tuple[str, Ink]] = {}

    def operator(self, colour: str, stroke: bool = False) -> str:
        """Greys stay out of RGB, which printers would mix from four inks."""
        if colour == BLACK and type(colour) is str and not self._finish.pdfx:  # Most words are.
            return "0 G" if stroke else "0 g"
        colour = str(colour) if self._finish.screen else colour
        if isinstance(colour, Ink) and colour.spot:
            name, _ = self._spots.setdefault(colour.spot, (f"INK{len(self._spots)}", colour))
            operator = f"/{name} cs {colour.tint:g} scn"
        elif isinstance(colour, Ink) or self._finish.pdfx or self._mixed(colour):
            operator = " ".join(f"{share:.4g}" for share in process(colour)) + " k"
        else:
            levels = [f"{level / 255:.3g}" for level in bytes.fromhex(colour[1:])]
            operator = f"{levels[0]} g" if is_grey(colour) else f"{' '.join(levels)} rg"
        return operator.upper() if stroke else operator

    def declare(self, canvas: Any) -> None:
        """Give the last page the spot inks that are known so far."""
        spaces = {name: _separation(ink) for name, ink in self._spots.values()}
        reportlab_private.add_colour_spaces(canvas, spaces)

    def _mixed(self, colour: str) -> bool:
        return self._finish.cmyk and not self._finish.screen and not is_grey(colour)


def declare_pdfx(canvas: Any, title: str) -> None:
    """The output intent names a registered printing condition, so it needs no profile."""
    about = {
        "Title": title,
        "Creator": "labyrinth",
        "Producer": "ReportLab",
        "CreationDate": _DATE,
        "ModDate": _DATE,
        "GTS_PDFXVersion": "PDF/X-1:2001",
        "GTS_PDFXConformance": "PDF/X-1a:2001",
    }
    intent = {
        "OutputConditionIdentifier": PRINTING_CONDITION,
        "OutputCondition": "SWOP, coated paper",
        "Info": "U.S. Web Coated (SWOP)",
        "RegistryName": "http://www.color.org",
    }
    reportlab_private.set_metadata(canvas, _strings(about) | {"Trapped": PDFName("False")})
    kind = {"Type": PDFName("OutputIntent"), "S": PDFName("GTS_PDFX")}
    intents = PDFArray([PDFDictionary(kind | _strings(intent))])
    reportlab_private.add_to_catalogue(canvas, "OutputIntents", intents)


def _strings(entries: dict[str, str]) -> dict[str, Any]:
    return {key: PDFString(text) for key, text in entries.items()}


def _separation(ink: Ink) -> Any:
    name = "".join(chr(b) if bytes([b]).isalnum() else f"#{b:02X}" for b in ink.spot.encode())
    ramp = {"Domain": [0, 1], "C0": [0, 0, 0, 0], "C1": list(ink.cmyk)}
    tint = {"FunctionType": 2, "N": 1} | {key: PDFArray(it) for key, it in ramp.items()}
    return PDFArray([PDFName("Separation"), f"/{name}", PDFName("DeviceCMYK"), PDFDictionary(tint)])
