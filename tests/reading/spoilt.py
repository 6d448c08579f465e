"""Mazes as they come from a scanner, a camera or a child, made without the package's code."""

import math
import random

import networkx as nx
import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from tests.reading import corpus

WAYS = ("tilt", "perspective", "shadow", "JPEG", "arrows", "pencil", "colours")
INKS = ("black", "red", "#1565c0", "#2e7d32", "#ef8c00", "purple", "#aaaaaa", "#e9b7c8")
_FINE = 2  # Drawn this much larger, for smooth edges.


def true_route(walls):
    """The cells from the first to the last, in a maze without loops."""
    floor = nx.grid_2d_graph(*walls.shape)
    floor.remove_nodes_from(map(tuple, np.argwhere(walls)))
    squares = nx.shortest_path(floor, (1, 1), (walls.shape[0] - 2, walls.shape[1] - 2))
    return [[row // 2, col // 2] for row, col in squares[::2]]


def spoilt(seed, ways=None, most=16):
    """A picture spoilt in one to three ways, its walls, and the ways."""
    rng = random.Random(seed)
    ways = ways or rng.sample(WAYS, rng.randint(1, 3))
    gaps = rng.choice(["ends", "sides"])
    walls = corpus.squares(rng.randint(4, most), rng.randint(4, most), seed, gaps)
    pitch = rng.randint(14, 30) * _FINE
    width = max(3, round(pitch * rng.choice([0.05, 0.08, 0.1, 0.15, 0.25])))
    margin = 2 * pitch + max(walls.shape) * pitch // 10
    size = [2 * margin + side // 2 * pitch for side in walls.shape[::-1]]
    coloured = "colours" in ways
    picture = Image.new(
        "RGB", size, rng.choice(["white", "ivory", "#e6f2ff"] if coloured else ["white"])
    )
    pen = ImageDraw.Draw(picture)

    def at(row, col, wobble=0):
        return tuple(
            margin + (each / 2 + rng.uniform(-wobble, wobble)) * pitch for each in (col, row)
        )

    if "pencil" in ways:
        wobble, grey = rng.choice([0, 0.08, 0.18]), rng.randint(50, 160)
        route = [at(2 * row + 1, 2 * col + 1, wobble) for row, col in true_route(walls)]
        pen.line(
            route[: rng.choice([None, len(route) // 2])], (grey,) * 3, rng.randint(2, 4), "curve"
        )
    inks, patchy = (
        rng.sample(INKS, rng.randint(1, 3)) if coloured else ["black"],
        rng.random() < 0.5,
    )
    for row, col in np.argwhere(walls).tolist():
        if (row + col) % 2:
            (left, top), (right, bottom) = (
                at(row - row % 2, col - col % 2),
                at(row + row % 2, col + col % 2),
            )
            ink = rng.choice(inks) if patchy else inks[col * len(inks) // walls.shape[1]]
            pen.rectangle(
                [left - width / 2, top - width / 2, right + width / 2 - 1, bottom + width / 2 - 1],
                ink,
            )
    if "arrows" in ways:
        heading = np.array([0, 1] if gaps == "ends" else [1, 0]) * pitch
        ink, (rows, cols) = rng.choice(["black", "black", "red", "green"]), walls.shape
        doors = (
            [at(0, 1), at(rows - 1, cols - 2)]
            if gaps == "ends"
            else [at(1, 0), at(rows - 2, cols - 1)]
        )
        for door, reach in zip(doors, (rng.uniform(-0.2, 0.7), rng.uniform(0.4, 1.4)), strict=True):
            tip, wing = door + reach * heading, heading[::-1] * rng.uniform(0.15, 0.28)
            neck = tip - 0.4 * heading
            pen.line([*neck, *(tip - 1.1 * heading)], ink, pitch // 10)
            pen.polygon([*tip, *(neck + wing), *(neck - wing)], ink)
    return photographed(picture, ways, rng), walls, ways


def photographed(picture, ways, rng):
    if "perspective" in ways:
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * picture.size
        moved = corners + [
            [rng.uniform(-0.07, 0.07) * side for side in picture.size] for _ in corners
        ]
        equations = [
            row
            for (x, y), (u, v) in zip(moved, corners, strict=True)
            for row in ([x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y])
        ]
        terms = np.linalg.solve(equations, corners.ravel()).tolist()
        picture = picture.transform(
            picture.size,
            Image.PERSPECTIVE,
            terms,
            Image.BILINEAR,
            fillcolor=rng.choice(["white", "#654"]),
        )
    if "tilt" in ways:
        picture = picture.rotate(
            rng.uniform(-10, 10),
            Image.BILINEAR,
            True,
            fillcolor=rng.choice(["white", "white", "#333"]),
        )
    picture = picture.reduce(_FINE)
    if "shadow" in ways:
        turn, edge = rng.uniform(0, math.tau), rng.choice([0.01, 0.1, 1])
        y, x = np.indices(picture.size[::-1]) / max(picture.size) - 0.45
        shade = ((x * math.cos(turn) + y * math.sin(turn)) / edge + 0.5).clip(0, 1)
        picture = Image.fromarray(
            (np.asarray(picture) * (1 - 0.45 * shade[..., None])).astype(np.uint8)
        )
    if "JPEG" in ways:
        picture = corpus.jpeg(
            picture.filter(ImageFilter.GaussianBlur(rng.uniform(0, 0.7))), rng.randint(25, 70)
        )
    return picture
