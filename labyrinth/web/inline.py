"""Putting scripts and data into one HTML file that needs no server and no network."""

import json
from importlib.resources import files
from string import Template

_SHARED_SCRIPTS = ("view.js", "gestures.js", "work.js")


def page(package: str, folder: str, scripts: tuple[str, ...], data: object, **markup: str) -> str:
    """The folder's page.html, with its page.css as $style, and $script, $data and the markup.

    The shared scripts come before the page's own. Markup is trusted; `data` may hold any text.
    """
    own = files(package) / folder
    sources = [files("labyrinth.web") / name for name in _SHARED_SCRIPTS]
    sources += [own / name for name in scripts]
    # One pass, so that a marker inside a user's text is never expanded.
    return Template((own / "page.html").read_text("utf-8")).substitute(
        markup,
        style=(own / "page.css").read_text("utf-8"),
        script="\n".join(source.read_text("utf-8") for source in sources),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
