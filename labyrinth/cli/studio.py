"""The studio command."""

from pathlib import Path

import click

from labyrinth.base.options import file_path
from labyrinth.cli.common import command

# A browser keeps settings by port, so the same one each time brings them back.
_USUAL_PORT = 8642


@command("labyrinth studio", "labyrinth studio out/small.json")
@click.argument("design", required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=_USUAL_PORT,
    metavar="N",
    help=f"Listen here; 0 is any free port. Default: {_USUAL_PORT}.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def studio(design: str | None, port: int, no_browser: bool) -> None:
    """Design a labyrinth in the browser, while looking at it. DESIGN may be a preset too."""
    from labyrinth.studio.server import serve

    opened: Path | None = None if design is None else file_path(design)
    serve(opened, port, not no_browser)
