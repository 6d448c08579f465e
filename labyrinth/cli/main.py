"""The `labyrinth` command: its subcommands, its exit statuses, and its signals."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from labyrinth.base import files, notes, progress
from labyrinth.base.errors import LabyrinthError
from labyrinth.cli.books import book
from labyrinth.cli.hunting import check, key, lock, unlock
from labyrinth.cli.listing import figures, presets
from labyrinth.cli.making import maker, render
from labyrinth.cli.solving import solve
from labyrinth.cli.studio import studio
from labyrinth.kinds import KINDS


class _Commands(click.Group):
    """A command for each kind, and then the others, in order."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*(kind.command for kind in KINDS.values()), *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        kinds = {kind.command: kind for kind in KINDS.values()}
        return maker(kinds[cmd_name]) if cmd_name in kinds else self.commands.get(cmd_name)


@click.group(
    cls=_Commands,
    commands=[studio, render, book, solve, key, check, lock, unlock, presets, figures],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    invoke_without_command=True,
    epilog="Start with `labyrinth generate`. Each command has --help, with examples.",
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
    # No command leaves much cyclic garbage, and collecting slows numba's import by a fifth.
    gc.set_threshold(200_000, 50, 100)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Nothing here multiplies matrices.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in (signal.SIGINT, signal.SIGTERM):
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
