import io

import networkx as nx
import numpy as np
import pytest
from PIL import Image

from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.animation import playground
from labyrinth.kinds.maze.automaton import Automaton
from labyrinth.kinds.maze.solvers import find_route
from tests.browsing import NO_STORAGE, PHONE, drag, press, reload, swipe, tabs, touch
from tests.mazes.reference import make, passages, scattered, squares

ROOM = "#######\n#S    #\n#     #\n#    E#\n#######"


@pytest.fixture
def show(browser, tmp_path):
    with tabs(browser) as open_tab:

        def show(grid, device=None, script=""):
            (tmp_path / "playground.html").write_text(playground(grid), "utf-8")
            return open_tab(tmp_path / "playground.html", device or {"has_touch": True}, script)

        yield show


def saved(page):
    with page.expect_download() as download:
        page.click("#save")
    return download.value.path().read_text("utf-8").replace("█", "#").rstrip("\n")


def point(page, row, col):
    box = page.locator("#board").bounding_box()
    x, y = page.evaluate("point => view.toPixels(point)", [col + 0.5, row + 0.5])
    return box["x"] + x, box["y"] + y


def test_every_tick_matches_python(show):
    tick = """() => {
        document.getElementById("step").click();
        return [automaton.ticks, [...automaton.numbers], [...automaton.colours]];
    }"""
    for grid in (make((4, 6), braid=0.5).grid, squares("S #E"), *map(scattered, range(3))):
        page = show(grid)
        automaton, changed = Automaton(grid), True
        while changed:
            changed = automaton.step()
            numbers, colours = automaton.numbers.ravel(), automaton.colours.ravel()
            assert page.evaluate(tick) == [automaton.ticks, numbers.tolist(), colours.tolist()]
        route = automaton.route
        outcome = "No route" if route is None else f"Solved in {len(route) - 1} move"
        assert outcome in page.inner_text("#status")


def test_a_random_maze_is_perfect_and_runs_to_the_end(show):
    page = show(None)
    page.fill("#cols", "7")
    page.fill("#rows", "3")
    page.click("#random")
    grid = squares(saved(page))
    assert grid.openings.shape == (7, 15)
    assert nx.is_tree(passages(grid))
    page.fill("#speed", "12")
    page.click("#run")
    page.get_by_text(f"Solved in {len(find_route(grid)) - 1} moves").wait_for()
    page.click("#reset")
    assert page.evaluate("Math.max(...automaton.numbers)") == 0


def test_mouse_touch_and_keyboard_all_edit(show):
    page = show(squares(ROOM))
    for start, end in (((1, 3), (3, 3)), ((1, 1), (2, 1))):  # A wall, then the entrance.
        drag(page, [point(page, *start), point(page, *end)])
    page.check("[value=exit]")
    page.touchscreen.tap(*point(page, 1, 4))
    page.check("[value=erase]")
    for key in ("ArrowDown", "ArrowLeft", "Space"):
        page.press("#board", key)
    assert saved(page) == "#######\n#  #E #\n#S    #\n#  #  #\n#######"
    page.click("#clear")
    assert saved(page) == "#######\n#   E #\n#S    #\n#     #\n#######"


def test_an_open_edge_is_saved_with_a_wall_round_it(show):
    page = show(squares("S E"))
    assert saved(page) == "#####\n#S E#\n#####"


def test_the_size_limit_is_stated():
    assert playground(make((300, 2)).grid)
    with pytest.raises(LabyrinthError, match="at most 601 a side"):
        playground(make((301, 2)).grid)


def test_a_finger_scrolls_and_zooms_and_draws_only_after_a_hold(show):
    page = show(squares(ROOM), PHONE)
    (x, y), above = point(page, 3, 3), point(page, 1, 3)
    swipe(page, [(x, y), (x, y - 20), above])
    assert page.evaluate("scrollY") > 50
    x, y = point(page, 2, 3)
    touch(page, [(x, y)], [(x, y), (x + 30, y)], [(x - 5, y), (x + 35, y)])
    assert page.evaluate("view.scale / view.fitted") == pytest.approx(4 / 3, rel=0.05)
    assert page.get_attribute("#undo", "aria-disabled") == "true"
    swipe(page, [point(page, 3, 3), point(page, 1, 3)], hold=600)
    assert saved(page) == "#######\n#S #  #\n#  #  #\n#  # E#\n#######"
    page.click("#skip")
    assert "No route" in page.inner_text("#status.failed")


def test_a_drawing_outlives_clear_random_and_a_reload(show):
    page = show(squares(ROOM))
    page.mouse.click(*point(page, 2, 2))
    drawn = saved(page)
    assert drawn != ROOM
    assert saved(reload(page)) == drawn
    for button in ("#clear", "#random", "#original"):
        page.click(button)
        press(reload(page), "Control+z")
        assert saved(page) == drawn
    page.click("#redo")
    assert saved(page) == ROOM


def test_without_storage_undo_still_works(show):
    page = show(squares(ROOM), script=NO_STORAGE)
    page.click("#random")
    page.click("#undo")
    assert (saved(page), "cannot keep" in page.inner_text("#saving")) == (ROOM, True)


def test_an_entrance_carried_over_a_wall_leaves_it_standing(show):
    page = show(squares("#######\n#S#  E#\n#######"))
    page.check("[value=entrance]")
    page.focus("#board")
    press(page, "Shift+ArrowRight Shift+ArrowRight")
    assert saved(page) == "#######\n# #S E#\n#######"


def test_columns_and_rows_describe_and_set_the_board(show):
    page = show(make((6, 12)).grid)
    assert (page.input_value("#cols"), page.input_value("#rows")) == ("12", "6")
    page = show(squares(ROOM))
    assert (page.input_value("#cols"), page.input_value("#rows")) == ("7", "5")
    for box, value in (("#cols", "5"), ("#rows", "6")):
        page.fill(box, value)
        page.press(box, "Enter")
    assert saved(page) == "#####\n#S  #\n#   #\n#  E#\n#   #\n#####"
    page.click("#random")
    assert nx.is_tree(passages(squares(saved(page))))


def test_the_largest_maze_has_marked_ends_and_skips_to_its_outcome(show):
    grid = make((300, 300)).grid
    page, moves = show(grid), len(find_route(grid)) - 1
    pixels = np.asarray(Image.open(io.BytesIO(page.locator("#board").screenshot())).convert("RGB"))
    for colour in ((240, 90, 85), (62, 184, 110)):
        assert (pixels == colour).all(axis=2).sum() > 50  # A square is one pixel.
    page.click("#skip")
    assert page.inner_text("#status") == (
        f"Solved in {2 * moves:,} moves from square to square, "
        f"which is {moves:,} moves from cell to cell."
    )


def test_ends_that_would_meet_on_a_smaller_board_stay_two(show):
    page = show(squares("#######\n#     #\n#     #\n#  S E#\n#######"))
    page.fill("#cols", "4")
    page.press("#cols", "Enter")
    assert saved(page) == "####\n#E #\n#  #\n# S#\n####"


def test_many_changes_to_the_largest_maze_can_all_be_undone(show):
    page = show(make((300, 300)).grid)
    first = saved(page)
    page.check("[value=erase]")
    page.focus("#board")
    press(page, "ArrowUp" + " ArrowRight Space" * 12)
    page.click("#random")
    press(reload(page), " ".join(["Control+z"] * 12))
    assert saved(page) != first
    press(page, "Control+z")
    assert saved(page) == first
