import networkx as nx
import pytest

from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.automaton import Automaton
from labyrinth.kinds.maze.playground import playground
from labyrinth.kinds.maze.solvers import find_route
from tests.mazes.reference import make, passages, scattered, squares

ROOM = "#######\n#S    #\n#     #\n#    E#\n#######"


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page(has_touch=True)
    yield page
    page.close()


@pytest.fixture
def show(page, tmp_path):
    def show(grid):
        path = tmp_path / "playground.html"
        path.write_text(playground(grid), "utf-8")
        page.goto(path.as_uri())

    yield show
    assert not page.page_errors()
    assert not [request.url for request in page.requests() if request.url.startswith("http")]


def saved(page):
    with page.expect_download() as download:
        page.click("#save")
    return download.value.path().read_text("utf-8").replace("█", "#").rstrip("\n")


def point(page, row, col):
    box = page.locator("#board").bounding_box()
    size = box["width"] / page.evaluate("maze.cols")
    return box["x"] + (col + 0.5) * size, box["y"] + (row + 0.5) * size


def test_every_tick_matches_python(page, show):
    tick = """() => {
        document.getElementById("step").click();
        return [automaton.ticks, [...automaton.numbers], [...automaton.colours]];
    }"""
    for grid in (make((4, 6), braid=0.5).grid, squares("S #E"), *map(scattered, range(3))):
        show(grid)
        automaton, changed = Automaton(grid), True
        while changed:
            changed = automaton.step()
            numbers, colours = automaton.numbers.ravel(), automaton.colours.ravel()
            assert page.evaluate(tick) == [automaton.ticks, numbers.tolist(), colours.tolist()]
        route = automaton.route
        outcome = "No route" if route is None else f"Solved in {len(route) - 1} move"
        assert outcome in page.inner_text("#status")


def test_a_random_maze_is_perfect_and_runs_to_the_end(page, show):
    show(None)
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


def test_mouse_touch_and_keyboard_all_edit(page, show):
    show(squares(ROOM))
    for start, end in (((1, 3), (3, 3)), ((1, 1), (2, 1))):  # A wall, then the entrance.
        page.mouse.move(*point(page, *start))
        page.mouse.down()
        page.mouse.move(*point(page, *end))
        page.mouse.up()
    page.check("[value=exit]")
    page.touchscreen.tap(*point(page, 1, 4))
    page.check("[value=erase]")
    for key in ("ArrowDown", "ArrowLeft", "Space"):
        page.press("#board", key)
    assert saved(page) == "#######\n#  #E #\n#S    #\n#  #  #\n#######"
    page.click("#clear")
    assert saved(page) == "#######\n#   E #\n#S    #\n#     #\n#######"


def test_an_open_edge_is_saved_with_a_wall_round_it(page, show):
    show(squares("S E"))
    assert saved(page) == "#####\n#S E#\n#####"


def test_the_size_limit_is_stated():
    assert playground(make((300, 2)).grid)
    with pytest.raises(LabyrinthError, match="at most 601 a side"):
        playground(make((301, 2)).grid)
