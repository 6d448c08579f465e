"""What a layout and a format make of a design: the files' contents, not yet written."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import BinaryIO

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, suggestion
from labyrinth.base.files import Content
from labyrinth.base.options import flag_name
from labyrinth.jobs.settings import Settings, names
from labyrinth.layout.common.base import Composition, Layout
from labyrinth.layout.common.options import ExtentOptions, InkOptions, PageOptions, SheetOptions
from labyrinth.layout.field.options import FieldOptions
from labyrinth.layout.mural.options import MuralOptions
from labyrinth.model.design import Design
from labyrinth.model.document import WHITE, Document
from labyrinth.model.survey import Survey

PICTURES = (".pdf", ".svg", ".png")
MAPS = (".geojson", ".kml", ".gpx")
UNDRAWN = (".json", ".txt", ".html")
FORMATS = (*PICTURES, ".dxf", *UNDRAWN, *MAPS, ".csv")
STAKES = ".stakes.csv"

# Flags that only some formats can honour.
_NEEDS = {
    **dict.fromkeys(names([InkOptions, PageOptions]) | {"bleed"}, (*PICTURES, ".dxf")),
    **dict.fromkeys(("panels", "roll", "overlap"), (".pdf",)),
    **dict.fromkeys(("origin", "bearing"), (*PICTURES, ".dxf", *MAPS, ".csv")),
    "ink": PICTURES,
    "background": PICTURES,
    "dpi": (".png",),
}
_MACHINE_NOTE = "Joined strokes follow the paths, so this file reveals the answer."


@dataclass
class Files:
    """Contents by the ending that follows the output's stem."""

    main: Content
    main_is_secret: bool = False
    secret: dict[str, Content] = field(default_factory=dict)
    report: dict[str, object] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def choose_layout(settings: Settings, suffix: str = ".pdf") -> Layout:
    sheet, extent = settings.of(SheetOptions), settings.of(ExtentOptions)
    if settings.layout == "field":
        from labyrinth.layout.field.layout import Field

        return Field(sheet, extent, settings.of(FieldOptions))
    if settings.layout == "mural":
        from labyrinth.layout.mural.layout import Mural

        return Mural(
            sheet, settings.of(InkOptions), extent, settings.of(MuralOptions), suffix == ".pdf"
        )
    from labyrinth.layout.page import Page

    return Page(sheet, settings.of(InkOptions), settings.of(PageOptions))


def picture_writer(
    document: Document, suffix: str, dpi: float | None = None
) -> Callable[[BinaryIO], None]:
    if suffix == ".svg":
        from labyrinth.formats import svg

        return partial(svg.write, document)
    from labyrinth.formats import pdf, png

    return (
        partial(png.write, document, dpi=dpi) if suffix == ".png" else partial(pdf.write, document)
    )


class Output:
    """A layout and a format that are known to go together."""

    def __init__(self, settings: Settings, suffix: str) -> None:
        self.suffix, self.inks = suffix.lower(), settings.of(InkOptions)
        self.is_field = settings.layout == "field"
        self._check_format(settings)
        self.layout = choose_layout(settings, self.suffix)

    def check(self, design: Design) -> None:
        """Refuse what `files` would. A blank of the design will do."""
        if self.suffix == ".txt":
            design.to_text()
        if self.suffix == ".html":
            from labyrinth.jobs import screen

            screen.check_size(design, self.layout.style)
        if self.suffix in UNDRAWN:
            return
        if (
            self.inks.outlines
            and design.frame(self.layout.style).inside.size > limits.MAX_OUTLINED_TILES
        ):
            raise LabyrinthError(
                f"--outlines is limited to {limits.MAX_OUTLINED_TILES:,} tiles. Use --plotter."
            )
        size = self.layout.check(design)
        if self.suffix == ".png":
            from labyrinth.formats import png

            png.resolution(*size, self.layout.options.dpi)

    def files(self, design: Design) -> Files:
        if self.suffix == ".json":
            from labyrinth.jobs import design_file

            return Files(design_file.dumps(design).encode(), main_is_secret=True)
        if self.suffix == ".html":
            from labyrinth.jobs import screen

            return Files(screen.solver_page(design, self.layout.style, self.layout.font))
        if self.suffix == ".txt":
            return Files(design.to_text().encode())
        composed = self.layout.compose(design)
        files = (
            self._survey_files(composed, composed.survey)
            if composed.survey
            else self._sheet_files(composed)
        )
        files.report, files.notes = composed.report, composed.notes + files.notes
        if self.suffix == ".png":
            from labyrinth.formats import png

            sheet = composed.document.sheets[0]
            dpi = png.resolution(sheet.width, sheet.height, self.layout.options.dpi)
            files.notes.append(f"Resolution: {dpi:.0f} dpi.")
        if self.inks.ink == WHITE and not self.inks.background:
            files.notes.append("Warning: white ink with no --background shows only on dark stock.")
        return self._with_key(files, design)

    def _with_key(self, files: Files, design: Design) -> Files:
        from labyrinth.layout.key import key_document

        layout, suffix = self.layout, self.suffix if self.suffix in PICTURES else ".pdf"
        key = key_document(design, design.solve(), layout.style, layout.options.sheet, layout.font)
        dpi = None if layout.options.dpi is None else min(max(layout.options.dpi, 100), 300)
        return replace(
            files, secret={f".key{suffix}": picture_writer(key, suffix, dpi)} | files.secret
        )

    def _sheet_files(self, composed: Composition) -> Files:
        document, dpi = composed.document, self.layout.options.dpi
        if not (self.inks.outlines or self.inks.plotter or self.suffix == ".dxf"):
            return Files(picture_writer(document, self.suffix, dpi))
        from labyrinth.layout.common import machine

        document = (machine.for_cutter if self.inks.outlines else machine.for_plotter)(
            document, self.inks.ink
        )
        if self.suffix == ".dxf":
            from labyrinth.formats import dxf

            return Files(partial(dxf.write, document), True, notes=[_MACHINE_NOTE])
        return Files(picture_writer(document, self.suffix, dpi), True, notes=[_MACHINE_NOTE])

    def _survey_files(self, composed: Composition, survey: Survey) -> Files:
        from labyrinth.formats import geo, tables

        stakes = partial(tables.write_stakes, survey)
        writers = zip(MAPS, (geo.write_geojson, geo.write_kml, geo.write_gpx), strict=True)
        maps: dict[str, Content] = {
            suffix: partial(write, survey) for suffix, write in writers if survey.origin
        }
        note = "The stake list and the centre lines reveal the answer: keep them to the crew."
        if self.suffix in PICTURES:
            plan = picture_writer(composed.document, self.suffix, self.layout.options.dpi)
            return Files(plan, False, {STAKES: stakes} | maps, notes=[note])
        if self.suffix == ".dxf":
            from labyrinth.formats import dxf

            return Files(partial(dxf.write_survey, survey), True, maps, notes=[note])
        return Files(maps.get(self.suffix, stakes), True, notes=[note])

    def _check_format(self, settings: Settings) -> None:
        suffix, values = self.suffix, settings.values
        if suffix not in FORMATS:
            fault = (
                f"There is no format '{suffix}'." if suffix else "The output's name needs a suffix."
            )
            raise LabyrinthError(f"{fault} {suggestion(suffix, FORMATS)}")
        if suffix in (*MAPS, ".csv") and not self.is_field:
            raise LabyrinthError(f"Only a field can be written as {suffix}. Add --preset field.")
        if self.is_field and "origin" not in values and suffix in MAPS:
            raise LabyrinthError(f"{suffix} places the field on the Earth. Add --origin LAT,LON.")
        cut = (
            values.keys() & {"panels", "roll"}
            if settings.layout == "mural" and suffix not in UNDRAWN
            else set()
        )
        for name in sorted(settings.flags.keys() | cut):
            if suffix not in _NEEDS.get(name, FORMATS):
                raise LabyrinthError(
                    f"{suffix} cannot hold what {flag_name(name)} asks for. "
                    f"Write {' or '.join(_NEEDS[name][:2])}, or leave it out."
                )
        machine = [name for name in ("plotter", "outlines") if getattr(self.inks, name)]
        clashing = machine[1:] + sorted(cut | values.keys() & {"background"})
        if machine and clashing:
            raise LabyrinthError(
                f"{flag_name(machine[0])} and {flag_name(clashing[0])} do not go together. "
                "Give one."
            )
