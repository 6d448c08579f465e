"""The commands that list what is built in: presets and figures."""

import textwrap

import click

from labyrinth.base import limits
from labyrinth.base.files import read_text
from labyrinth.base.later import later
from labyrinth.cli.common import command, json_flag, say
from labyrinth.jobs import presets as files
from labyrinth.model import emoji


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


@command("labyrinth figures", "labyrinth figures animal")
@click.argument("word", required=False)
@json_flag
def figures(word: str | None, as_json: bool) -> None:
    """List the built-in figures, or those with WORD in their name or theme."""
    from labyrinth.model.silhouette import built_in, search

    shapes = search(emoji.slug(word or ""))
    found = list(emoji.search(word or ""))
    # Where a silhouette has its name, a colour picture is asked for by its emoji.
    typed = [it.character if it.name in built_in() else it.name for it in found]
    shown = [it.character + ("" if it.name in built_in() else f"\xa0{it.name}") for it in found]
    lines = []
    for heading, names in (("Silhouettes:", shapes), ("Colour pictures:", shown)):
        if names:
            lines += [heading, *textwrap.wrap("  ".join(names), 90, break_on_hyphens=False)]
    report = {"figures": shapes + typed, "emoji": {it.name: it.character for it in found}}
    say(as_json, report, lines or ["No figure has that in its name or theme."])
