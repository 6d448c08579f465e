"""Puzzles that are no square grid, solved on their pages in Chromium."""

import networkx as nx
import numpy as np
import pytest
from playwright.sync_api import expect

import labyrinth
from tests.browsing import drag, press
from tests.hunt.solvers import line_points, pixels


@pytest.fixture
def opened(cli, tab):
    def opened(line):
        cli(f"{line} --seed page -o x.json")
        cli("render x.json -o x.html")
        return labyrinth.load("x.json"), tab("x.html")

    return opened


def await_solved(page, answer):
    expect(page.locator("#verdict.right")).to_be_attached(timeout=20_000)
    assert page.input_value("#answer") == answer


@pytest.mark.parametrize(
    "flags",
    [
        "--cells hex --rings 2",
        "--cells triangle --rings 2",
        "--cells polar --rings 3",
        "--preset field --size 12x12 --aerial heart",
    ],
)
def test_a_maze_is_solved_by_drawing_and_by_typing(opened, flags):
    maze, page = opened(f"maze {flags}")
    solution = maze.solve()
    drag(page, pixels(page, line_points(maze, 0)[1:]))
    await_solved(page, solution.answer)
    page.fill("#answer", " ".join(solution.answer.lower()) + " ")
    expect(page.locator("#progress")).to_have_text(f"{solution.figures['moves']} steps.")


@pytest.mark.parametrize("cells", ["hex", "polar"])
def test_the_keyboard_reaches_every_way(opened, cells):
    maze, page = opened(f"maze --cells {cells} --rings 2 --algorithm prim")
    route, graph = maze.solve().route, nx.Graph(maze.graph())
    for cell, here, there in zip(
        route, *(maze.body.centres_of(it) for it in (route, route[1:])), strict=False
    ):
        dx, dy = there - here
        across, down = ("Left", "Right")[int(dx > 0)], ("Up", "Down")[int(dy > 0)]
        press(page, f"Arrow{across if abs(dx) > abs(dy) else down}")
        for _ in graph[tuple(cell)]:
            tip = page.get_attribute("#trace-tip", "transform").removeprefix("translate(")
            if np.allclose(np.array(tip.split(")")[0].split(","), float), there, atol=0.01):
                break
            press(page, "x")
    await_solved(page, maze.solve().answer)


def test_a_bookmark_is_a_place_that_solve_takes(opened, cli):
    maze, page = opened("maze --cells polar --rings 3")
    assert "clockwise" in page.content().split("<script")[0]
    route = maze.solve().route
    page.click("[data-tool=bookmark]")
    page.mouse.click(*pixels(page, maze.body.centres_of(route[3:4]))[0])
    hint = cli(f"solve x.json --bookmark {page.input_value('#bookmark')}")
    assert hint["moves_to_go"] == len(route) - 4


@pytest.mark.parametrize("cells", ["hex", "polar"])
def test_spaghetti_is_traced_and_has_no_bookmark(opened, cells):
    design, page = opened(f"generate --cells {cells} --rings 2")
    pair = design.solve().answer.split()[0]
    drag(page, pixels(page, line_points(design, 0, every=2)))
    expect(page.locator("#answer")).to_have_value(pair)
    assert page.is_hidden("#bookmark")


def test_lines_from_stars_are_bold_and_the_others_pale(opened):
    design, page = opened("generate --size 16x16 --reveal heart")
    stars = [end.mark == "star" for end in design.frame("line").ends]
    partners = dict(design.solve().pairs) | {b: a for a, b in design.solve().pairs}
    plain = next(n for n in partners if not stars[n] and not stars[partners[n]])
    for label in (stars.index(True), plain):
        drag(page, pixels(page, line_points(design, label)[:4]))
    classes = page.locator("#traces path").evaluate_all("all => all.map((it) => it.classList[0])")
    assert classes == ["starred", "pale"]
