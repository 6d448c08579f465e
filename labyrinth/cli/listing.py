"""The commands that list what is built in: presets and figures."""

import textwrap

import click

from labyrinth.base import limits
from labyrinth.base.files import read_text
from labyrinth.base.later import later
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
    files.layers(name, later("labyrinth.jobs", "request.every_option")())  # to refuse a bad one
    say(as_json, files.read(path), [read_text(path, limits.MAX_PRESET_BYTES).rstrip()])


@command("labyrinth figures", "labyrinth figures tree")
@click.argument("word", required=False)
@json_flag
def figures(word: str | None, as_json: bool) -> None:
    """List the built-in silhouettes, or those whose names hold WORD."""
    from labyrinth.model.silhouette import built_in

    names = [name for name in built_in() if (word or "").lower() in name]
    lines = textwrap.wrap("  ".join(names), 100, break_on_hyphens=False)
    say(as_json, {"figures": names}, lines or ["No silhouette has that in its name."])
