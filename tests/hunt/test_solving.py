"""Real puzzles, solved on their pages in Chromium."""

import base64
import json
import re
import zlib
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from PIL import Image

import labyrinth
from labyrinth.hunt.wording import WORDS
from tests.browsing import NO_STORAGE, PHONE, drag, press, reload, swipe, touch
from tests.commands import ROOT
from tests.hunt.solvers import (
    ARROWS,
    answer,
    await_answer,
    coloured_length,
    line_keys,
    line_points,
    pixels,
    route_moves,
    route_points,
    verdict,
)

HEART = ROOT / "tests/samples/heart.png"
MAZE, SPAGHETTI = "maze --size 5x4", "generate --size 4x4 --paths 3"


def length(points):
    return np.hypot(*np.diff(points, axis=0).T).sum()


@pytest.mark.parametrize(
    ("line", "means"),
    [
        (MAZE, "mouse"),
        ("maze --size 7x7 --weave 1", "touch"),
        ("maze --size 7x7 --weave 1", "keys"),
        (f"maze --size 11x10 --mask {HEART} --braid 0.5", "mouse"),
    ],
)
def test_a_maze_is_solved_by_drawing(make, tab, line, means):
    maze, page = make(line), tab("x.html", PHONE if means == "touch" else None)
    if means == "keys":
        press(page, " ".join(map(ARROWS.get, route_moves(maze))))
    else:
        (drag if means == "mouse" else swipe)(page, pixels(page, route_points(maze)))
    assert (verdict(page), answer(page)) == ("right", route_moves(maze))


def test_a_route_backs_up_and_keeps_to_the_passages(make, tab):
    maze, page = make("maze --size 7x7 --weave 1"), tab("x.html")
    points, moves = route_points(maze), route_moves(maze)
    drag(page, pixels(page, [*points[:6], *points[4:2:-1]]))
    assert answer(page) == moves[:3]
    drag(page, pixels(page, points[3:6]))
    press(page, "Backspace")
    assert answer(page) == moves[:4]
    drag(page, pixels(page, points[[2, 1]]))
    assert answer(page) == moves[:1]
    drag(page, pixels(page, [points[1], *np.random.default_rng(1).uniform(0, 7, (12, 2))]))
    assert page.text_content("#progress") == f"{len(answer(page))} steps."  # and meets no wall
    assert page.is_hidden("#verdict.right")


def test_any_true_route_of_a_braided_maze_is_right(make, tab):
    maze, page = make("maze --size 4x4 --braid 1"), tab("x.html")
    names = {(-1, 0): "N", (0, 1): "E", (1, 0): "S", (0, -1): "W"}
    walks = nx.all_simple_paths(
        nx.Graph(maze.graph()), maze.body.grid.start, maze.body.grid.goals[0]
    )
    routes = ["".join(names[tuple(step)] for step in np.diff(walk, axis=0)) for walk in walks]
    way_in, way_out = maze.body.question.gates
    right = [*routes[:3], way_in + routes[0] + way_out]
    wrong = [routes[0][:-1], routes[0] + way_out * 2, "N" + routes[0]]
    assert len(routes) > 1
    for typed in right + wrong:
        assert (verdict(page, typed) == "right") == labyrinth.check(maze, typed) == (typed in right)


def test_a_loop_beside_the_only_route_is_rubbed_out(cli, tab):
    labyrinth.save(
        labyrinth.load(np.array([[0, 0, 0], [0, 0, 1]]), start=(0, 1), goal=(0, 2)), "x.html"
    )
    page = tab("x.html")
    press(page, "ArrowDown ArrowLeft ArrowUp ArrowRight ArrowRight")
    assert (verdict(page), answer(page)) == ("right", "E")


def test_the_steps_in_and_out_may_be_typed(make, cli, tab):
    route, page = route_moves(make(f"{MAZE} --ends corners")), tab("x.html")
    cli("lock --text hello --design x.json --force -o x.lock")
    for typed, right in (
        (f"S{route}", True),
        (f"{route}S", True),
        (f"S{route}S", True),
        (f"N{route}", False),
        (f"{route}W", False),
    ):
        Path("typed").write_text(typed)
        assert (verdict(page, typed) == "right") == right
        cli("check x.json typed", status=1 - right)
        cli(f"unlock x.lock --answer typed -o {typed}.txt", status=1 - right)


@pytest.mark.parametrize("means", ["mouse", "touch", "keys"])
def test_following_every_line_solves_a_spaghetti_labyrinth(make, tab, means):
    design, page = make(SPAGHETTI), tab("x.html", PHONE if means == "touch" else None)
    solution = labyrinth.solve(design)
    for label, _ in solution.pairs:
        assert page.text_content("#verdict") == ""  # No single pair is confirmed.
        if means == "keys":
            while page.text_content("#news") != f"At {label}.":
                press(page, "n")
            press(page, " ".join(line_keys(design, label)))
        else:
            (drag if means == "mouse" else swipe)(page, pixels(page, line_points(design, label)))
    assert (verdict(page), answer(page)) == ("right", solution.answer)
    whole = sum(length(solution.line(label)) for label, _ in solution.pairs)
    assert coloured_length(page) == pytest.approx(whole, rel=0.01)


def test_colour_stops_where_the_finger_leaves_and_pieces_join_up(make, tab):
    design, page = make(SPAGHETTI), tab("x.html")
    line, (_, partner) = line_points(design, 0, every=2), labyrinth.solve(design).pairs[0]
    half = len(line) // 2
    page.mouse.click(*pixels(page, line)[0])
    assert coloured_length(page) == 0
    drag(page, pixels(page, [*line[:half], (-3, line[half][1])]))
    assert coloured_length(page) == pytest.approx(length(line[:half]), abs=1.5)
    assert answer(page) == ""
    drag(page, pixels(page, line[: half - 5 : -1]))
    assert answer(page) == f"0-{partner}"


def test_lines_fill_in_the_letters_of_a_message(make, tab):
    design, page = make(f"{SPAGHETTI} --message é2"), tab("x.html")
    first, second = design.body.message.starts
    drag(page, pixels(page, line_points(design, second)))
    assert answer(page) == "_ 2"
    drag(page, pixels(page, line_points(design, first)[::-1]))
    assert (verdict(page), answer(page)) == ("right", "É 2")


def test_an_unaided_page_follows_nothing(make, cli, tab):
    design = make(f"{SPAGHETTI} --unaided")
    cli("lock --text hello --design x.json --force --unaided -o locked.html")
    for name in ("x.html", "locked.html"):
        page = tab(name)
        drag(page, pixels(page, line_points(design, 0, every=9)))
        assert (data_of(name)["course"], answer(page), coloured_length(page)) == (None, "", 0)
    assert verdict(page, labyrinth.solve(design).answer) == "right"


def test_two_tabs_share_their_work_and_its_history(make, tab):
    design, one, other = make(SPAGHETTI), tab("x.html"), tab("x.html")
    pairs = labyrinth.solve(design).answer.split()
    for count, page in enumerate((one, other)):
        page.bring_to_front()
        drag(page, pixels(page, line_points(design, int(pairs[count].split("-")[0]))))
        for each in (one, other):
            await_answer(each, " ".join(pairs[: count + 1]))
    assert reload(one).locator("#traces path").count() == 2
    one.click("#undo")
    await_answer(other, pairs[0])
    other.click("#redo")
    await_answer(one, " ".join(pairs[:2]))


def test_a_reload_loses_neither_a_stroke_in_hand_nor_what_was_cleared(make, tab):
    maze, page = make(MAZE), tab("x.html")
    moves, strokes = route_moves(maze)[:3], page.locator("#strokes path")
    press(page, " ".join(map(ARROWS.get, moves)) + " p Space ArrowRight ArrowDown")
    reload(page)
    assert (answer(page), strokes.get_attribute("d").count("L")) == (moves, 3)
    page.click("#clear")
    reload(page)
    assert (answer(page), strokes.count()) == ("", 0)
    press(page, "Control+z")
    assert (answer(page), strokes.count()) == (moves, 1)
    press(page, "Control+Shift+Z")
    assert (answer(page), strokes.count()) == ("", 0)


def test_a_pinch_leaves_the_route_alone(make, tab):
    maze, page = make(MAZE), tab("x.html", PHONE)
    (x, y), (next_x, _) = pixels(page, [route_points(maze)[0], route_points(maze)[0] + 1])
    touch(page, [(x, y)], [(x, y), (x + 40, y)], [(x, y + 60), (x + 80, y + 60)])
    (left, _), (right, _) = pixels(page, [(0, 0), (1, 0)])
    assert (answer(page), right - left) == ("", pytest.approx(2 * (next_x - x), rel=0.05))


def test_work_saved_by_the_first_release_is_shown(make, tab):
    design = make(SPAGHETTI)
    saved = {"answer": "0-1", "bookmark": "1,2,E", "strokes": [{"d": "M0 0L1 1", "stroke": "red"}]}
    items = {f"labyrinth/{design.id}/{name}": json.dumps(value) for name, value in saved.items()}
    page = tab("x.html", script=f"Object.assign(localStorage, {json.dumps(items)})")
    assert (answer(page), page.input_value("#bookmark")) == ("0-1", "1,2,E")
    assert page.locator("#strokes path").count() == 1


def test_without_storage_the_page_says_so_and_works(make, tab):
    maze, page = make(MAZE), tab("x.html", script=NO_STORAGE)
    assert page.text_content("#saving") == WORDS["not_saved"]
    drag(page, pixels(page, route_points(maze)))
    assert verdict(page) == "right"
    page.click("#clear")
    page.click("#undo")
    assert answer(page) == route_moves(maze)


def test_a_large_prize_is_in_view_on_a_phone_and_after_a_reload(make, cli, tab):
    design = make(SPAGHETTI)
    Image.new("L", (1500, 4000)).save("map.png")
    cli("lock map.png --design x.json --force -o locked.html")
    page = tab("locked.html", PHONE)
    assert verdict(page, labyrinth.solve(design).answer) == "right"
    for _ in range(2):
        assert verdict(page) == "right"
        box = page.locator("#prize").bounding_box()
        assert 0 <= box["y"] < box["y"] + box["height"] <= PHONE["viewport"]["height"]
        reload(page)


def test_a_chip_goes_to_its_label(make, tab):
    design, page = make("generate --size 60x30 --paths 70 --effort 0.1"), tab("x.html", PHONE)
    page.locator("#labels button", has_text="133").tap()
    end, board = design.frame("line").ends[133], page.locator("#board").bounding_box()
    middle = board["x"] + board["width"] / 2, board["y"] + board["height"] / 2
    assert 0 < middle[1] < PHONE["viewport"]["height"]
    assert pixels(page, [(end.x, end.y)])[0] == pytest.approx(middle, abs=2)


@pytest.mark.parametrize("line", [f"generate --mask {HEART} --size 17x16", f"{MAZE} --weave 1"])
def test_every_bookmark_that_the_page_offers_gets_a_hint(make, cli, tab, line):
    design, page = make(line), tab("x.html")
    press(page, "b")
    solution, fills = labyrinth.solve(design), design.frame("line").inside
    for point in np.random.default_rng(0).uniform(0, design.size, (6, 2)):
        page.mouse.click(*pixels(page, point))
        bookmark = page.input_value("#bookmark")
        row, col = map(int, bookmark.split(",")[:2])
        assert np.hypot(*(point - (col + 0.5, row + 0.5))) == pytest.approx(
            np.hypot(*(np.argwhere(fills)[:, ::-1] + 0.5 - point).T).min(), abs=0.1
        )
        hint = cli(f"solve x.json --bookmark {bookmark}")
        if design.kind == "maze":
            graph = nx.Graph(design.graph())
            for one, other in list(graph.edges):  # A passage under or over a crossing takes two.
                graph[one][other]["weight"] = abs(np.subtract(one, other)).sum()
                is_along = (one[0] == other[0]) == (bookmark[-1] in "EW")
                if is_along and tuple(np.add(one, other) / 2) == (row, col):
                    nx.add_path(graph, [one, (row, col), other], weight=1)
            goal = design.body.grid.goals[0]
            assert hint["moves_to_go"] == nx.dijkstra_path_length(graph, (row, col), goal)
        else:
            line = solution.line(hint["comes_from"])
            assert (np.floor(line) == (col, row)).all(axis=1).any()
            assert tuple(sorted((hint["comes_from"], hint["ends_at"]))) in solution.pairs


def data_of(name):
    return json.loads(re.search('id="puzzle">([^<]*)', Path(name).read_text("utf-8"))[1])


def test_the_order_of_the_pieces_follows_no_path(make):
    make("generate --size 12x12")
    columns = {
        name: np.frombuffer(zlib.decompress(base64.b64decode(text)), "<i4").cumsum().tolist()
        for name, text in data_of("x.html")["course"]["columns"].items()
    }
    for names in (("y", "x"), ("one", "span")):
        rows = list(zip(*map(columns.get, names), strict=True))
        assert rows == sorted(set(rows))


@pytest.mark.parametrize("style", ["line", "chords"])
def test_pieces_join_into_the_paths_and_nothing_else(style):
    design = labyrinth.generate("17x16", paths="all", mask=HEART, seed=1, loops="erase", effort=0.1)
    course = design.course(style)
    graph = nx.Graph(course.passages.tolist())
    labels = {place: label for label, place in enumerate(course.ends)}
    lines = (
        sorted(labels[p] for p in line & labels.keys()) for line in nx.connected_components(graph)
    )
    assert sorted(map(tuple, lines)) == list(labyrinth.solve(design).pairs)
    assert all(degree == 2 - (place in labels) for place, degree in graph.degree)


def test_every_word_on_the_page_comes_from_the_table(cli, tab, monkeypatch):
    for name, phrase in list(WORDS.items())[2:]:
        monkeypatch.setitem(WORDS, name, "§" if isinstance(phrase, str) else {"other": "§"})
    labyrinth.save(replace(labyrinth.generate("4x4", paths=3, seed=1), title="§"), "x.html")
    page = tab("x.html")
    assert verdict(page, "0-1 1-2") == "fault"
    shown = page.evaluate(
        """() => [...document.querySelectorAll("main *:not(svg *, kbd)")].flatMap((element) => [
            element.title, element.ariaLabel, element.placeholder,
            element.children.length ? "" : element.textContent]).join(" ")"""
    )
    assert "§" in shown
    assert not re.findall("[A-Za-z]{2,}", shown)
