"""Which options apply to a kind, a layout and a format. None is passed over in silence."""

from collections.abc import Iterable, Mapping

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError, suggestion
from labyrinth.base.options import Choices, declared, flag_name, names
from labyrinth.formats import DETOURS, FORMATS
from labyrinth.jobs.presets import option_names
from labyrinth.kinds import KINDS
from labyrinth.layout import DRAWING, LAYOUTS, LOOK
from labyrinth.layout.common.options import InkOptions
from labyrinth.model.format import Format
from labyrinth.model.kind import Kind

# A file that lacks one of these would be a wrong file. Without the others it is still right.
_ESSENTIAL = ("lines", "colour", "pixels", "pages")
_NEEDS = {name: f.metadata["needs"] for part in DRAWING for name, f in declared(part).items()}


def accepted(flags: Mapping[str, object], parts: Iterable[type]) -> dict[str, object]:
    """The flags that were given, all of which belong to these parts."""
    given = {name: value for name, value in flags.items() if not _is_unset(value)}
    offered = names(parts)
    for name in sorted(given.keys() - offered):
        nearest = "Leave it out." if name in option_names() else suggestion(name, offered)
        raise LabyrinthError(f"There is no option '{name}' here. {nearest}")
    return given


def format_for(kind: Kind, suffix: str) -> Format:
    suffix = suffix.lower()
    formats = FORMATS | {format.suffix: format for format in kind.formats}
    if suffix in formats:
        return formats[suffix]
    for other in KINDS.values():
        if any(format.suffix == suffix for format in other.formats):
            raise LabyrinthError(
                f"Only a {other.name} can be written as {suffix}. Use .pdf, .svg or .png."
            )
    fault = f"There is no format '{suffix}'." if suffix else "The output's name needs a suffix."
    raise LabyrinthError(f"{fault} {nearest_format(suffix, formats)}")


def nearest_format(suffix: str, known: Iterable[str]) -> str:
    detour = next((way for wanted, way in DETOURS.items() if suffix in wanted.split()), None)
    return detour or suggestion(suffix, known, likeness=0.7)


def check(choices: Choices, place: str, format: Format | None, making: bool) -> None:
    """Refuse what the layout or the format cannot do, and warn of what changes nothing."""
    for name in sorted(choices.flags):
        fitting = [other for other, entry in LAYOUTS.items() if name in names(entry.parts)]
        if fitting and place not in fitting:
            raise LabyrinthError(
                f"{flag_name(name)} applies to a {' or '.join(fitting)}, not a {place}. "
                "Leave it out."
            )
    kept = {"layout", "title", *LAYOUTS[place].recorded} if making else set()
    if making and (format is None or "design" in format.writers):
        kept |= _look_in(choices.values)
    if format is None:
        idle(choices, dict.fromkeys(_NEEDS.keys() - kept, "before the design is saved"))
        return
    if set(format.writers) == {"survey"} and place != "field":
        raise LabyrinthError(f"Only a field can be written as {format.suffix}. Add --preset field.")
    if format.on_earth and not is_located(choices):
        raise LabyrinthError(
            f"{format.suffix} places the field on the Earth. Add --origin LAT,LON or --boundary."
        )
    drawn = place == "mural" and "lines" in format.offers
    cut = choices.values.keys() & {"panels", "roll"} if drawn else set()
    lacking = lacked_by(format) - kept
    for name in sorted(lacking & (choices.flags | cut)):
        if _NEEDS[name] in _ESSENTIAL:
            able = [suffix for suffix, other in FORMATS.items() if _NEEDS[name] in other.offers]
            raise LabyrinthError(
                f"{format.suffix} cannot hold what {flag_name(name)} asks for. "
                f"Write {' or '.join(able[:2])}, or leave it out."
            )
    idle(choices, dict.fromkeys(lacking, f"in a {format.suffix} file"))
    machine = [name for name in ("plotter", "outlines") if getattr(choices.of(InkOptions), name)]
    clashing = machine[1:] + sorted(choices.values.keys() & {"background"})
    clashing += sorted(cut) if "plotter" in machine else []
    if machine and clashing:
        raise LabyrinthError(
            f"{flag_name(machine[0])} and {flag_name(clashing[0])} do not go together. Give one."
        )


def is_located(choices: Choices) -> bool:
    return bool(choices.values.keys() & {"origin", "boundary"})


def lacked_by(format: Format) -> set[str]:
    return {name for name, need in _NEEDS.items() if need not in format.offers}


def check_solving(kind: Kind, flags: Mapping[str, object]) -> None:
    for other in KINDS.values():
        for name in sorted(flags.keys() & names(other.solving) - names(kind.solving)):
            own = ", ".join(map(flag_name, sorted(names(kind.solving)))) or "none"
            raise LabyrinthError(
                f"{flag_name(name)} applies to a {other.name} puzzle, and this is a {kind.name} "
                f"one. Its flags are {own}."
            )


def refuse_before_saving(flags: Mapping[str, object]) -> None:
    """Of the drawing options, only those that a design can keep mean anything before `save`."""
    kept = {"layout", "title", *_look_in(flags)}.union(
        *(entry.recorded for entry in LAYOUTS.values())
    )
    for name in sorted(flags.keys() & _NEEDS.keys() - kept):
        raise LabyrinthError(f"'{name}' affects only the drawing. Pass it to save().")


def idle(choices: Choices, reasons: Mapping[str, str]) -> None:
    """Warn of each flag that was given, and for which there is a reason that it does nothing."""
    for name in sorted(choices.flags & reasons.keys()):
        notes.warn(f"{flag_name(name)} does nothing {reasons[name]}.")


def _look_in(values: Mapping[str, object]) -> set[str]:
    return set(LOOK) if values.keys() & LOOK[:2] else set()


def _is_unset(value: object) -> bool:
    return value is None or (isinstance(value, tuple) and not value)
