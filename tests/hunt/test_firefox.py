"""The pages in Firefox, through Marionette, since Playwright drives only its own build."""

from pathlib import Path

import pytest

import labyrinth
from tests.hunt.solvers import (
    ARROWS,
    MATRIX,
    line_keys,
    line_points,
    on_screen,
    route_moves,
    route_points,
)

KEYS = dict(zip(ARROWS.values(), "\ue013\ue014\ue015\ue012", strict=True))


@pytest.fixture(scope="module")
def firefox(program, tmp_path_factory):
    from marionette_driver.marionette import Marionette

    folder = str(tmp_path_factory.mktemp("firefox"))
    driver = Marionette(
        bin=program("firefox-esr"), headless=True, port=0, gecko_log=folder, workspace=folder
    )
    driver.start_session()
    yield driver
    profile = driver.instance.profile
    driver.quit(in_app=False)
    driver.cleanup()
    profile.cleanup()


def read(driver, expression):
    script = f"const byId = (id) => document.getElementById(id); return {expression}"
    return driver.execute_script(script)


def wait_for(driver, expression):
    from marionette_driver import Wait

    wait = Wait(driver, timeout=20, interval=0.05)
    wait.until(lambda _: read(driver, expression), message=expression)


def visit(driver, name):
    driver.navigate(Path(name).resolve().as_uri())
    wait_for(driver, "byId('board').ariaBusy !== 'true'")


def trace(driver, means, points, keys):
    if means == "keys":
        driver.actions.sequence("key", "keys").send_keys("".join(map(KEYS.get, keys))).perform()
        return
    (x, y), *rest = (map(round, point) for point in on_screen(read(driver, MATRIX), points))
    pointer = driver.actions.sequence("pointer", means, {"pointerType": means})
    pointer.pointer_move(x, y).pointer_down()
    for x, y in rest:
        pointer.pointer_move(x, y, duration=0)
    pointer.pointer_up().perform()


@pytest.mark.parametrize("means", ["mouse", "touch", "keys"])
def test_both_kinds_are_solved(cli, firefox, means):
    cli(f"maze --size 4x4 --seed {means} -o m.html")
    cli(f"generate --size 3x2 --paths 1 --seed {means} -o s.html")
    maze, design = labyrinth.load("m.json"), labyrinth.load("s.json")
    visit(firefox, "m.html")
    trace(firefox, means, route_points(maze), map(ARROWS.get, route_moves(maze)))
    wait_for(firefox, "byId('verdict').className === 'right'")
    assert read(firefox, "byId('answer').value") == route_moves(maze)
    visit(firefox, "s.html")
    trace(firefox, means, line_points(design, 0), line_keys(design, 0))
    wait_for(firefox, "byId('verdict').className === 'right'")
    assert read(firefox, "byId('answer').value") == "0-1"


def test_two_tabs_and_blocked_storage(cli, firefox):
    cli("maze --size 4x4 --seed tabs -o m.html")
    moves = route_moves(labyrinth.load("m.json"))
    first, second = firefox.current_window_handle, firefox.open(type="tab")["handle"]
    for done, handle in enumerate((first, second, first)):
        firefox.switch_to_window(handle)
        if done < 2:
            visit(firefox, "m.html")
        wait_for(firefox, f"byId('answer').value === '{moves[:done]}'")
        trace(firefox, "keys", None, [ARROWS[moves[done]]])
    with firefox.using_prefs({"dom.storage.enabled": False}):
        visit(firefox, "m.html")
        assert "cannot save" in read(firefox, "byId('saving').textContent")
        trace(firefox, "keys", None, map(ARROWS.get, moves))
        wait_for(firefox, "byId('verdict').className === 'right'")


def test_the_playground_runs(cli, firefox):
    moves = cli("maze --size 4x4 --seed 1 -o m.json")["moves"]
    cli("solve m.json -o p.html")
    visit(firefox, "p.html")
    firefox.find_element("id", "skip").click()
    assert f"{moves} moves from cell to cell" in read(firefox, "byId('status').textContent")
