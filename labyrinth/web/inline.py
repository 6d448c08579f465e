"""Putting scripts and data into one HTML file that needs no server and no network."""

import json
import zlib
from base64 import b64encode
from importlib.resources import files
from string import Template
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from labyrinth.base.arrays import Array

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


def bits(flags: "Array") -> str:
    """Eight to a byte, highest first, in Base64."""
    import numpy as np

    return b64encode(np.packbits(flags).tobytes()).decode()


def integers(column: "Array") -> str:
    """Each one's difference from the last, as 32 bits, deflated and in Base64."""
    import numpy as np

    return b64encode(zlib.compress(np.diff(column, prepend=0).astype("<i4").tobytes())).decode()
