"""What a person would do to solve a page: where to drag, and which keys to press."""

import numpy as np
from playwright.sync_api import expect

import labyrinth

ARROWS = {"N": "ArrowUp", "E": "ArrowRight", "S": "ArrowDown", "W": "ArrowLeft"}
# From grid units to the screen.
MATRIX = """(({ a, d, e, f }) => [a, d, e, f])(document.getElementById("on-grid").getScreenCTM())"""


def answer(page):
    return page.input_value("#answer")


def await_answer(page, text):
    expect(page.locator("#answer")).to_have_value(text, timeout=20_000)


def verdict(page, typed=None):
    if typed is not None:
        page.fill("#answer", typed)
        page.click("#check")
    return page.locator("#verdict:is(.right, .wrong, .fault)").get_attribute("class")


def coloured_length(page):
    lengths = "paths => paths.reduce((sum, path) => sum + path.getTotalLength(), 0)"
    return page.locator("#traces path").evaluate_all(lengths)


def on_screen(matrix, points):
    return (np.asarray(points) * matrix[:2] + matrix[2:]).tolist()


def pixels(page, points):
    page.locator("#board").scroll_into_view_if_needed()
    return on_screen(page.evaluate(MATRIX), points)


def route_points(maze):
    return labyrinth.solve(maze).route[:, ::-1] + 0.5


def route_moves(maze):
    names = {(-1, 0): "N", (0, 1): "E", (1, 0): "S", (0, -1): "W"}
    return "".join(names[tuple(step)] for step in np.diff(labyrinth.solve(maze).route, axis=0))


def line_points(design, label, every=3):
    line = labyrinth.solve(design).line(label)
    return np.vstack([line[::every], line[-1]])


def line_keys(design, label):
    """An arrow for each piece of the line: the one that it sets out along."""
    line = labyrinth.solve(design).line(label)
    halves = np.round(2 * line, 6)
    joints = np.flatnonzero((halves % 1 == 0).all(axis=1) & (halves.sum(axis=1) % 2 == 1))
    keys = []
    for dx, dy in (line[at + 1] - line[at] for at in [0, *joints]):
        keys.append(ARROWS["WE"[int(dx > 0)] if abs(dx) > abs(dy) else "NS"[int(dy > 0)]])
    return keys
