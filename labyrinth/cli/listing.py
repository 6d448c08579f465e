"""The presets command."""

import click

from labyrinth.base import limits
from labyrinth.base.files import read_text
from labyrinth.cli.common import command, json_flag, say
from labyrinth.jobs import presets as files


@command("labyrinth presets", "labyrinth presets mural > my-wall.toml")
@click.argument("name", required=False)
@json_flag
def presets(name: str | None, as_json: bool) -> None:
    """List the presets, or show the one called NAME as TOML."""
    if name is None:
        about = {known: files.read(path)["description"] for known, path in files.built_in().items()}
        say(as_json, {"presets": about}, [f"{known:12} {text}" for known, text in about.items()])
        return
    path = files.locate(name)
    files.load(path)
    say(as_json, files.read(path), [read_text(path, limits.MAX_PRESET_BYTES).rstrip()])
