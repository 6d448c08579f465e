"""The `labyrinth` command: its subcommands, its exit statuses, and its signals."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from labyrinth.base import files, notes, progress
from labyrinth.base.errors import LabyrinthError, excerpt, suggestion

# Each command's module, and its line of help. Only the one that runs is imported.
COMMANDS = {
    "studio": ("making", "Design a labyrinth in the browser, while looking at it."),
    "render": ("making", "Draw a saved design again: as it was made, or with changes."),
    "book": ("making", "Make a book of puzzles with answers, or a class set."),
    "hunt": ("answers", "Make a whole hunt: chained pages, sheets and keys for each team."),
    "solve": ("answers", "Solve a design, a text maze or a picture of a maze."),
    "key": ("keys", "Print an answer's canonical form, SHA256 and rank."),
    "check": ("answers", "Say whether the answer in FILE is right, and what is wrong."),
    "lock": ("answers", "Seal a prize under a puzzle's answer."),
    "unlock": ("answers", "Open a locked prize."),
    "presets": ("listing", "List the presets, or show the one called NAME as TOML."),
    "figures": ("listing", "List the built-in figures, or those with WORD in their name or theme."),
}


def _kinds() -> dict[str, Any]:
    return {kind.command: kind for kind in import_module("labyrinth.kinds").KINDS.values()}


class _Commands(click.Group):
    """A command for each kind, and then the others, in order."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_kinds(), *COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        found: click.Command | None = None
        if cmd_name in COMMANDS:
            found = getattr(import_module(f"labyrinth.cli.{COMMANDS[cmd_name][0]}"), cmd_name)
        elif kind := _kinds().get(cmd_name):
            found = import_module("labyrinth.cli.making").maker(kind)
        elif not ctx.resilient_parsing:
            nearest = suggestion(cmd_name, self.list_commands(ctx))
            raise LabyrinthError(f"There is no command {excerpt(cmd_name)}. {nearest}")
        return found

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = [(name, kind.summary) for name, kind in _kinds().items()]
        with formatter.section("Commands"):
            formatter.write_dl([*rows, *((name, help) for name, (_, help) in COMMANDS.items())])


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    invoke_without_command=True,
    epilog="Start with `labyrinth generate` or `labyrinth studio`. Every command has -h.",
)
@click.version_option(package_name="labyrinth", prog_name="labyrinth")
@click.pass_context
def labyrinth(context: click.Context) -> None:
    """Make printable spaghetti labyrinths and mazes, from a page to a field."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def run(arguments: Sequence[str]) -> int:
    """Run one command. The status is 0 for done, 1 for a true no, and 2 for an error."""
    try:
        with progress.shown(), notes.collected():
            return int(labyrinth.main(arguments, "labyrinth", standalone_mode=False) or 0)
    except click.ClickException as error:
        message = f"{error.format_message()} See --help."
    except LabyrinthError as error:
        message = str(error)
    except OSError as error:
        where = error.filename or "Output failed"
        message = f"{where}: {error.strerror}. Check the path and the free space."
    except MemoryError:
        message = "Out of memory. Use a smaller puzzle, or close other programs."
    print("Error:", *message.splitlines(), file=sys.stderr)
    return 2


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Nothing here multiplies matrices.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in files.STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _stop)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    status = run(sys.argv[1:])
    if status == 2:
        sys.stdout = io.StringIO()  # Output that could not be written must not fail again at exit.
    gc.freeze()  # Spares a last collection of all that numba loaded.
    sys.exit(status)


def _stop(number: int, _: object) -> None:
    """Exit at once. An exception could be swallowed inside the compiler, or wait for threads."""
    files.discard_unfinished()
    with suppress(OSError):
        os.write(2, b"\nInterrupted.\n")
    os._exit(128 + number)
