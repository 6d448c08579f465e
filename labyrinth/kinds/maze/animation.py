"""The automaton at work: as a GIF, as a still picture, and on a page where the maze is edited."""

import hashlib
import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from labyrinth.base import limits, progress
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.automaton import GREEN, RED, Automaton
from labyrinth.kinds.maze.grid import Grid
from labyrinth.web import inline

GIF_SIDE, STILL_SIDE = 900, 3000
FLOOD_FRAMES, RETURN_FRAMES = 80, 30
_LARGEST_SQUARE, _SMALLEST_TYPE = 40, 8
_FRAME_MS, _SHORTEST_RUN_MS, _LAST_FRAME_MS = 60, 3000, 2500
_FILLS = np.array([(255, 255, 255), (35, 38, 47), (240, 90, 85), (255, 221, 87), (62, 184, 110)])
_SHADES = 8  # From each fill towards black, for the smooth edges of digits.
_PALETTE = (_FILLS[:, None] * np.linspace(1, 0, _SHADES)[:, None]).astype(np.uint8).tobytes()
_SCRIPTS = ("automaton.js", "maze.js", "painter.js", "page.js")


def gif(grid: Grid) -> bytes:
    """The whole run. Long runs show several ticks a frame."""
    painter, automaton = _TickPainter(grid, GIF_SIDE), Automaton(grid)
    flooded, ended = int(painter.final.numbers.max()), painter.final.ticks
    flood = np.linspace(0, flooded, FLOOD_FRAMES)
    ticks = np.unique(np.append(flood, np.linspace(flooded, ended, RETURN_FRAMES)).round())
    frames = []
    for tick in progress.track(ticks, len(ticks), "Animating"):
        automaton.step(int(tick) - automaton.ticks)
        frames.append(painter.paint(automaton))
    durations = [max(_FRAME_MS, _SHORTEST_RUN_MS // len(frames))] * (len(frames) - 1)
    durations.append(_LAST_FRAME_MS)
    return _saved(
        frames[0], "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )


def still(grid: Grid) -> bytes:
    """A PNG of the last tick."""
    painter = _TickPainter(grid, STILL_SIDE)
    return _saved(painter.paint(painter.final), "PNG")


def playground(grid: Grid | None = None) -> str:
    """One self-contained web page, showing this maze or else a random one."""
    maze, unit = (_squares(grid), grid.unit) if grid else (None, "cell")
    limit = limits.MAX_PLAYGROUND_SIDE
    # Each maze's page keeps its own drawing.
    name = hashlib.sha256(repr((maze, unit)).encode()).hexdigest()[:16]
    return inline.page(
        "labyrinth.kinds.maze",
        "playground_files",
        _SCRIPTS,
        {"id": name, "limit": limit, "unit": unit, "maze": maze},
        unit=unit,
        cells=str(limit // 2),
        squares=str(limit),
    )


def _squares(grid: Grid) -> dict[str, object]:
    walls, start, goals = grid.blocks()
    rows, cols = walls.shape
    if max(rows, cols) > limits.MAX_PLAYGROUND_SIDE:
        raise LabyrinthError(
            f"This maze is {cols}x{rows} squares, and the playground holds at most "
            f"{limits.MAX_PLAYGROUND_SIDE} a side. Use a smaller maze, or write a .gif."
        )
    return {
        "rows": rows,
        "cols": cols,
        "walls": inline.bits(walls),
        "entrance": start[0] * cols + start[1],
        "exits": [row * cols + col for row, col in goals],
    }


class _TickPainter:
    """Paints any tick at most `side` pixels across, sampling the squares if there are more."""

    def __init__(self, grid: Grid, side: int) -> None:
        self.final = Automaton(grid)
        self.final.run()
        rows, cols = self.final.colours.shape
        self._scale = max(1, min(_LARGEST_SQUARE, side // max(rows, cols)))
        self._stride = 1 if max(rows, cols) <= side else 2 * -(-max(rows, cols) // (2 * side))
        self._marked = np.argwhere((self.final.colours == RED) | (self.final.colours == GREEN))
        self._digits = _digits(int(self.final.numbers.max()), self._scale)

    def paint(self, automaton: Automaton) -> Image.Image:
        colours = automaton.colours if self._stride == 1 else self._sampled(automaton.colours)
        pixels = (colours * np.uint8(_SHADES)).repeat(self._scale, 0).repeat(self._scale, 1)
        if self._digits is not None:
            pixels += self._digits[automaton.numbers].swapaxes(1, 2).reshape(pixels.shape)
        picture = Image.fromarray(pixels)
        picture.putpalette(_PALETTE)
        return picture

    def _sampled(self, colours: Array) -> Array:
        # An even stride from 1 lands on cells, where walls would only be noise.
        kept = (np.minimum(np.arange(1, n + 1, self._stride), n - 1) for n in colours.shape)
        sample: Array = colours[np.ix_(*kept)]
        for colour in (GREEN, RED):  # Too thin to survive sampling.
            places = self._marked[colours[tuple(self._marked.T)] == colour]
            sample[tuple(places.T // self._stride)] = colour
        return sample


def _digits(most: int, scale: int) -> Array | None:
    """Shades for each step number, and a blank last for -1. None if they would not be legible."""
    size = int(scale * min(0.5, 1.5 / len(str(most))))
    if size < _SMALLEST_TYPE:
        return None
    font, tiles = ImageFont.load_default(size), np.zeros((most + 2, scale, scale), np.uint8)
    for number in range(most + 1):
        tile = Image.new("L", (scale, scale))
        ImageDraw.Draw(tile).text((scale / 2, scale / 2), str(number), _SHADES - 1, font, "mm")
        tiles[number] = np.asarray(tile)
    return tiles


def _saved(picture: Image.Image, kind: str, **settings: object) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **settings)
    return file.getvalue()
