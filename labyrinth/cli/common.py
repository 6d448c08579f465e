"""What the commands share: flags made from option dataclasses, and printing."""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping
from pathlib import Path
from typing import Any

import click

from labyrinth.base import limits, notes
from labyrinth.base.files import decode, read_stream, read_text
from labyrinth.base.options import REPEATED, Option, file_path, flag_name, offered

Decorator = Callable[[Any], Any]

# A long help begins with these, and -h shows only the first group. Other flags stay under the
# heading of their part.
_START = "Start here"
_GROUPS = {
    _START: "output preset count kind difficulty title cover paper mask flow art width height "
    "pattern circuits size cells language seed style start goal path bookmark",
    "Pictures and colour": "invert_mask contour icons reveal aerial tone palette colour_by ink "
    "background",
}
_MOST_UNGROUPED, _MOST_IN_A_GROUP = 20, 10


class Flag(click.Option):
    def __init__(self, *args: Any, section: str, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.section = section

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        """Every switch has a --no- form, so the help says that once, and not on each line."""
        record = super().get_help_record(ctx)
        return record and (record[0].partition(" / ")[0], record[1])


class Command(click.Command):
    """A command whose --help lists its flags under headings, and whose -h fits a screen."""

    def __init__(self, *args: Any, **settings: Any) -> None:
        super().__init__(*args, **settings)

        def show(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
            if wanted and not ctx.resilient_parsing:
                click.echo(self.short_usage(ctx))
                ctx.exit()

        switch: dict[str, Any] = {"is_flag": True, "is_eager": True, "expose_value": False}
        self.params.append(click.Option(["-h"], callback=show, hidden=True, **switch))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for flag, times in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            if times > 1 and isinstance(flag, click.Option) and not (flag.is_flag or flag.multiple):
                notes.warn(f"{flag.opts[-1]} is given {times} times, and only the last counts.")
        return super().parse_args(ctx, args)

    def short_usage(self, ctx: click.Context) -> str:
        """What -h prints: the first sentence on each flag that matters most, and the examples."""
        formatter, sections = ctx.make_formatter(), self._sections(ctx)
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        # A command with few flags has no such group, and its own are the "General" ones, last.
        records = sections.get(_START) or [it for part in [*sections.values()][::-1] for it in part]
        brief = [(flag, re.sub(r"(?<=\w\.) +[A-Z].*", "", help)) for flag, help in records]
        with formatter.section(_START):
            formatter.write_dl(brief, col_max=26)
        self.format_epilog(ctx, formatter)
        return f"{formatter.getvalue()}\n`{ctx.command_path} --help` shows everything."

    def _sections(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        found = {
            it.name: (getattr(it, "section", "General"), record)
            for it in self.get_params(ctx)
            if isinstance(it, click.Option) and (record := it.get_help_record(ctx))
        }
        sections: dict[str, list[tuple[str, str]]] = {}
        for heading, names in _GROUPS.items() if len(found) > _MOST_UNGROUPED else ():
            present = [name for name in names.split() if name in found][:_MOST_IN_A_GROUP]
            sections[heading] = [found.pop(name)[1] for name in present]
        for heading, record in sorted(found.values(), key=lambda it: it[0] == "General"):
            sections.setdefault(heading, []).append(record)
        return sections

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, records in self._sections(ctx).items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records, col_max=26)
        if any(isinstance(it, Flag) and it.secondary_opts for it in self.params):
            formatter.write_paragraph()
            formatter.write_text("--no-NAME turns a switch off, and `none` takes a value back.")


def command(*examples: str, **settings: Any) -> Callable[[Callable[..., Any]], click.Command]:
    epilog = "\b\nExamples:\n" + "\n".join(f"  {example}" for example in examples)
    return click.command(cls=Command, epilog=epilog, **settings)


def flags(section: str, options: Mapping[str, Option], hidden: Container[str] = ()) -> Decorator:
    """A flag for each option, and --no-NAME for each switch. One that is not given is None."""

    def decorate(function: Any) -> Any:
        for name, option in reversed(list(options.items())):
            flag, metavar = flag_name(name), option.metadata["metavar"]
            settings = {"help": option.metadata["help"], "hidden": name in hidden}
            if metavar.endswith(REPEATED):
                words = metavar.removesuffix(REPEATED)
                settings |= {"metavar": words, "multiple": True, "nargs": len(words.split())}
            elif metavar:
                settings["metavar"] = metavar
            else:
                flag, settings["default"] = f"{flag}/--no-{flag[2:]}", None
            function = click.option(flag, cls=Flag, section=section, **settings)(function)
        return function

    return decorate


def some_of(part: type, *names: str) -> dict[str, Option]:
    return {name: offered(part)[name] for name in names}


def output_flag(help: str, required: bool = False) -> Decorator:
    def parse(_: click.Context, __: click.Parameter, value: str | None) -> Path | None:
        return None if value is None else file_path(value)

    return click.option(
        "-o", "--output", metavar="FILE", required=required, help=help, callback=parse
    )


preset_flag = click.option(
    "--preset", metavar="NAME|FILE.toml", help="Settings to start from; see `labyrinth presets`."
)
force_flag = click.option(
    "--force", is_flag=True, help="Replace files that are in the way, even if something is lost."
)
json_flag = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object and nothing else."
)


def say(as_json: bool, result: dict[str, Any], lines: Iterable[str]) -> None:
    warnings = notes.warnings_in(notes.so_far())
    for warning in filter(warnings.__contains__, notes.so_far()):
        print(warning, file=sys.stderr)
    lines = [line for line in lines if line not in warnings]
    # Unlike click.echo, print keeps to an ASCII terminal's encoding.
    print(json.dumps(result) if as_json else "\n".join(lines), flush=True)


def typed_answer(name: str) -> str:
    """The text of a file, or of standard input for `-`."""
    if name != "-":
        return read_text(name, limits.MAX_ANSWER_BYTES)
    stream = sys.stdin.buffer
    return decode(read_stream(stream, "Standard input", limits.MAX_ANSWER_BYTES), "Standard input")


def file_lines(files: dict[Path, bool]) -> list[str]:
    return [f"  {'SECRET' if secret else 'public'}  {path}" for path, secret in files.items()]
