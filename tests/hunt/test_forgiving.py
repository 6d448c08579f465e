"""The solver's page in real hands: a phone, an unsteady finger, any keyboard, the next child."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import labyrinth
from labyrinth.hunt.wording import WORDS
from tests.browsing import PHONE, PHONE_ON_ITS_SIDE, drag, press, reload, swipe
from tests.commands import saved
from tests.hunt.solvers import (
    answer,
    coloured_length,
    line_points,
    pixels,
    route_moves,
    route_points,
    verdict,
)

MAZE, SPAGHETTI = "maze --size 5x4", "generate --size 4x4 --paths 3"
RACE = "generate --icons dog,cat,bone --size 4x4"
HOLD_MS = 600


def race_lines(design):
    """The points along the winning line, and along a losing one."""
    *starts, goal = saved("x.json")["icons"]["at"]
    partners = [sorted(pair) for pair in labyrinth.solve(design).pairs]
    starts.sort(key=lambda start: sorted((start, goal)) not in partners)
    return [line_points(design, start) for start in starts]


def screenshot(page):
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)


def key_in_place_of(page, key, code, modifiers=0):
    """A key of another script's layout, which Playwright's own keyboard lacks."""
    session = page.context.new_cdp_session(page)
    event = {"key": key, "code": code, "text": "" if modifiers else key, "modifiers": modifiers}
    for phase in ("keyDown", "keyUp"):
        session.send("Input.dispatchKeyEvent", {"type": phase, **event})


def test_only_an_https_or_relative_address_is_a_link(make, cli, tab):
    moves, links = route_moves(make(MAZE)), ["https://example.org/a?b=1", "../two/", "next.html"]
    inert = "javascript:alert(1)\n//example.org\n/\\example.org\nhttp://example.org\nand/or\n<b>"
    prize = f"Go to {links[0]}.\n{inert}\n{links[1]}\n{links[2]}"
    Path("prize.txt").write_text(prize)
    Path("next.html").write_text("<h1>Onward</h1>")
    cli("lock prize.txt --design x.json --force -o locked.html")
    page = tab("locked.html", PHONE)
    assert (verdict(page, moves), page.text_content("#prize pre")) == ("right", prize)
    assert [link.get_attribute("href") for link in page.locator("#prize pre *").all()] == links
    page.get_by_role("link", name="next.html").tap()
    expect(page.locator("h1")).to_have_text("Onward")


def test_a_prize_that_is_a_page_is_a_download(make, cli, tab):
    moves = route_moves(make(MAZE))
    Path("party.html").write_text("<h1>Party</h1>")
    cli("lock party.html --design x.json --force -o locked.html")
    page = tab("locked.html", PHONE)
    assert (verdict(page, moves), page.text_content("#prize")) == ("right", "Download party.html")
    with page.expect_download() as started:
        page.tap("#download")
    assert started.value.path().read_text() == "<h1>Party</h1>"


def test_a_prize_goes_with_its_answer_and_start_again_leaves_a_fresh_page(make, cli, tab):
    winning, _ = race_lines(make(RACE))
    cli("lock --text Biscuits --design x.json --force -o locked.html")
    page = tab("locked.html", PHONE)
    fresh = screenshot(page)
    swipe(page, pixels(page, winning))
    assert (verdict(page), page.text_content("#prize pre")) == ("right", "Biscuits")
    assert (verdict(page, "9"), page.text_content("#prize")) == ("wrong", "")
    page.tap("#undo")
    assert (verdict(page), page.text_content("#prize pre")) == ("right", "Biscuits")
    page.tap("#clear")
    assert (answer(page), page.text_content("#verdict"), page.text_content("#prize")) == ("",) * 3
    page.tap("#undo")
    page.tap("#start-again")  # A stray touch, since nobody says yes.
    assert verdict(page) == "right"
    page.tap("#zoom-in")
    page.on("dialog", lambda dialog: dialog.accept())
    page.tap("#start-again")
    page.wait_for_selector("#sheet:not(.moving)")
    assert page.evaluate("localStorage.length") == 0
    assert (abs(screenshot(page) - fresh) > 60).mean() < 1e-3
    assert (answer(page), page.text_content("#verdict"), page.text_content("#prize")) == ("",) * 3


@pytest.mark.parametrize("line", ["maze --size 8x8", "maze --size 12x12 --icons dog,bone", RACE])
def test_a_drag_may_begin_on_the_word_or_the_picture(make, tab, line):
    design, page = make(line), tab("x.html", PHONE)
    points = race_lines(design)[0] if line == RACE else route_points(design)
    end = min(design.frame("line").ends, key=lambda it: np.hypot(*(points[0] - (it.x, it.y))))
    # The furthest ink straight out from the end is its word or its picture.
    outwards = pixels(page, np.mgrid[:5:0.05][:, None] * (end.dx, end.dy) + (end.x, end.y))
    sheet, dark = page.locator("#sheet").bounding_box(), screenshot(page).max(axis=2) < 100
    inked = [
        (x, y)
        for x, y in np.array(outwards, int).tolist()
        if 0 < x - sheet["x"] < sheet["width"] and 0 < y - sheet["y"] < sheet["height"]
        if dark[y, x - 2 : x + 3].any()
    ]
    swipe(page, [inked[-1], *pixels(page, points)])
    assert verdict(page) == "right"


def test_a_swipe_from_the_route_scrolls_and_loses_nothing(make, tab):
    maze, page = make("maze --size 14x16"), tab("x.html", PHONE)
    moves, points = route_moves(maze)[:-3], route_points(maze)[:-3]
    page.fill("#answer", moves)
    for at in range(0, len(points) - 5, len(points) // 4):
        page.evaluate("scrollTo(0, 0)")
        x, y = pixels(page, points)[at]
        swipe(page, [(x, y - step) for step in range(0, 160, 30)])
        assert answer(page) == moves
        assert page.evaluate("scrollY") > 0
    x, y = pixels(page, points)[-1]
    swipe(page, [(x, y + step) for step in range(0, 160, 30)])  # From its tip, it may only grow.
    assert answer(page).startswith(moves)
    swipe(page, pixels(page, points[[10, 9, 8]]), hold=HOLD_MS)
    assert answer(page) == moves[:8]


@pytest.mark.parametrize(
    "line",
    ["generate --size 6x7 --paths 9", "generate --size 14x16 --paths 26", "maze --size 12x12"],
)
def test_a_finger_may_wobble_and_stop_short(make, tab, line):
    design, page = make(line), tab("x.html", PHONE)
    solution = labyrinth.solve(design)
    is_maze = line.startswith("maze")
    exact = np.array(pixels(page, route_points(design) if is_maze else solution.line(0)))
    along = np.append(0, np.hypot(*np.diff(exact, axis=0).T).cumsum())
    stops = np.append(np.arange(0, along[-1] - 14, 14), along[-1] - 4)
    points = np.column_stack([np.interp(stops, along, axis) for axis in exact.T])
    turns = np.random.default_rng(1).uniform(0, 2 * np.pi, len(points) - 1)
    points[:-1] += 10 * np.column_stack([np.cos(turns), np.sin(turns)])
    swipe(page, points.tolist())
    assert answer(page) == solution.answer.split()[0]


def test_a_stalled_line_shows_where_it_stopped(make, tab):
    design, page = make(SPAGHETTI), tab("x.html", PHONE)
    points = pixels(page, line_points(design, 0))
    *_, (x, y) = followed = points[: len(points) // 2]
    swipe(page, [*followed, (x, y), (2, 2)])
    ring = page.locator("#trace-tip.stalled").bounding_box()
    assert page.text_content("#banner") == WORDS["stalled"]
    assert ring["width"] >= 30
    tip = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    nearest = int(np.hypot(*(np.array(points) - tip).T).argmin())
    assert np.hypot(*np.subtract(points[nearest], tip)) < 12
    swipe(page, points[nearest:])
    assert answer(page) == labyrinth.solve(design).answer.split()[0]


def test_any_keyboard_types_an_answer(make, tab):
    pairs, page = labyrinth.solve(make(f"{SPAGHETTI} --message r2")).answer, tab("x.html", PHONE)
    for digits, dash, comma in (
        ("٠١٢٣٤٥", "-", "، "),
        ("۰۱۲۳۴۵", "ـ", "؛"),
        ("०१२३४५", ":", " "),
        ("０１２３４５", "ー", "、"),
    ):
        typed = pairs.translate(str.maketrans("012345-", digits + dash)).replace(" ", comma)
        assert verdict(page, typed) == verdict(page, f"ｒ{digits[2]}") == "right"
    page.fill("#bookmark", "١،٢،e")
    page.press("#bookmark", "Enter")
    assert page.input_value("#bookmark") == "1,2,E"


def test_keys_work_under_an_arabic_layout(make, tab):
    moves, page = route_moves(make(MAZE)), tab("x.html")
    page.focus("#answer")
    for move in moves:
        key_in_place_of(page, "ىثسص"["NESW".index(move)], f"Key{move}")
    press(page, "Control+Enter")
    assert (verdict(page), answer(page)) == ("right", moves)
    page.focus("#board")
    key_in_place_of(page, "ح", "KeyP")
    key_in_place_of(page, "ئ", "KeyZ", modifiers=2)  # with Ctrl
    assert (page.get_attribute("[data-tool=pencil]", "aria-pressed"), answer(page)) == ("true", "")


def test_a_traced_letter_takes_its_place(make, tab):
    design = make("generate --size 6x6 --paths 7 --message GOLEFT")
    page, line = tab("x.html", PHONE), line_points(design, design.body.message.starts[1])
    for typed in ("?? LEFT", "..left", "_x left?"):
        page.fill("#answer", typed)
        swipe(page, pixels(page, line))
        assert answer(page) == "_ O L E F T"


def test_a_traced_pair_takes_the_place_of_wrong_ones(make, tab):
    design, page = make(SPAGHETTI), tab("x.html", PHONE)
    (a, b), (c, d), (e, f) = labyrinth.solve(design).pairs
    for typed, mended in (
        (f"{a}-{c} {e}-{f} {d}-{b}", f"{a}-{b} {e}-{f}"),
        (f"# not {a}\n1. {e} to {f}\n2. {c}, {a}", f"# not {a}\n1. {e} to {f}\n2. {a}-{b}"),
        (f"{c}-{d} {b}-? {e}-{f}", f"{c}-{d} {a}-{b} {e}-{f}"),
    ):
        page.fill("#answer", typed)
        swipe(page, pixels(page, line_points(design, a, every=6)))
        assert answer(page) == mended
    assert verdict(page) == "right"


def test_a_losing_line_in_a_race_is_told_so(make, tab):
    (_, losing), page = race_lines(make(RACE)), tab("x.html", PHONE)
    swipe(page, pixels(page, losing))
    assert (verdict(page), page.text_content("#banner")) == ("wrong", WORDS["lost"])


def test_a_finished_picture_is_told_so(make, tab):
    design, page = make("generate --size 14x14 --reveal heart"), tab("x.html", PHONE)
    for label, end in enumerate(design.frame("line").ends):
        if end.mark == "star":
            assert page.text_content("#verdict") == ""
            drag(page, pixels(page, line_points(design, label, every=8)))
    for _ in range(2):
        expect(page.locator("#verdict.right")).to_have_text(WORDS["picture"])
        assert page.text_content("#progress") == ""
        reload(page)


def test_a_route_that_is_a_picture_fills_its_corridor(make, tab):
    maze, page = make("maze --size 20x20 --reveal heart"), tab("x.html", PHONE)
    page.fill("#answer", route_moves(maze)[:-1])
    assert coloured_length(page) > 0
    corners = np.concatenate([route_points(maze)[:-4] + side for side in (-0.25, 0.25)])
    x, y = np.array(pixels(page, corners), int).T
    red, _, blue = screenshot(page)[y, x].T
    assert (blue - red > 60).all()


@pytest.mark.parametrize("size", ["9x12", "20x8"])
def test_the_puzzle_fills_a_phone_either_way_up(make, tab, size):
    make(f"maze --size {size}")
    page = tab("x.html", PHONE)
    for screen in (PHONE["viewport"], PHONE_ON_ITS_SIDE):
        page.set_viewport_size(screen)
        page.wait_for_timeout(300)
        sheet = page.locator("#sheet").bounding_box()
        assert max(sheet[side] / screen[side] for side in screen) > 0.8
        assert sheet["y"] + sheet["height"] <= screen["height"]
        assert page.evaluate("document.documentElement.scrollWidth") == screen["width"]
        expect(page.locator("#clear")).to_be_in_viewport(ratio=1)
