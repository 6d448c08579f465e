"""The studio's page, driven as its users drive it."""

import json
import re
from contextlib import contextmanager
from pathlib import Path

import pytest

from labyrinth.studio import starts
from tests.browsing import drag, press, swipe
from tests.commands import ROOT
from tests.oracles import pdf_text
from tests.studio.running import running

HEART = ROOT / "tests/samples/heart.png"
TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "color_scheme": "dark"}
DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@contextmanager
def visit(browser, address, **device):
    """Any script error, or any request to another place, fails the test."""
    troubles = []
    with browser.new_context(reduced_motion="reduce", **device) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: troubles.append(error))
        own = "data:", "blob:", address.partition("?")[0]
        page.on("request", lambda sent: sent.url.startswith(own) or troubles.append(sent.url))
        page.goto(address)
        yield page
    assert not troubles


@pytest.fixture
def page(browser, studio):
    with visit(browser, studio.address) as page:
        yield page


def shown(page):
    """The ID, once the picture is that of the settings."""
    page.wait_for_selector("#editor:not([hidden]) #board[aria-busy=false]")
    return page.text_content("#identity")


def start(page, name):
    page.click(f"[data-start={name}]")
    return shown(page)


def picture(page):
    return page.get_attribute("#sheets image", "href")


def command(page):
    if page.get_attribute("#recipe", "open") is None:
        page.click("#recipe summary")
    page.wait_for_selector("#recipe[aria-busy=false]")
    return page.text_content("#command").removeprefix("labyrinth ")


def drop(page, name, data):
    page.evaluate(DROP, [name, list(data)])


def fault(page, name):
    return page.text_content(f"[data-option={name}] .fault")


def rows(page, name):
    boxes = page.locator(f"[data-option={name}] input").all()
    return [box.input_value() for box in boxes]


def box_of(page, selector):
    """In one step, as a new picture may replace the element at any moment."""
    script = "it => document.querySelector(it).getBoundingClientRect().toJSON()"
    return page.evaluate(script, selector)


def on_sheet(page, x, y):
    """Where these shares of the sheet's width and height lie on the screen."""
    box = box_of(page, "#sheets image")
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def test_each_starting_point_leads_to_downloads_that_the_command_makes_too(page, cli):
    page.wait_for_selector("[data-start=hunt] img")
    assert page.locator("[data-start]:has(img)").count() == 7
    for name in starts.offered():
        identity = start(page, name)
        if name == "book":
            page.fill("#option-count", "2")
            shown(page)
        said = cli(command(page))
        page.click("#download")
        with page.expect_download() as download:
            page.click("#public a")
        assert download.value.suggested_filename == said["files"][0]
        assert download.value.path().read_bytes() == Path(said["files"][0]).read_bytes()
        assert name == "book" or said["id"] == identity in pdf_text(download.value.path())
        assert ".key." not in page.text_content("#public")
        assert page.is_visible("#secret") == (name != "lawn")
        press(page, "Escape")
        page.click("#home")


def test_variations_undo_and_reload(page):
    first = start(page, "card")
    page.click("#vary")
    page.wait_for_selector("#contacts .card:last-child img")
    small = page.eval_on_selector_all("#contacts img", "all => all.map(it => it.src)")
    assert len(set(small)) == 6
    page.click("#contacts .card:last-child")
    second = shown(page)
    assert second != first
    page.fill("#option-title", "<img src=x onerror=alert(1)>")
    shown(page)
    titled = picture(page)
    page.reload()
    assert (shown(page), picture(page)) == (second, titled)
    assert "<img src=x" in command(page)
    page.click("#undo")
    assert page.input_value("#option-title") == "For you"
    page.click("#undo")
    assert shown(page) == first
    page.click("#redo")
    assert shown(page) == second


def test_an_error_stands_by_its_control_and_the_picture_stays(page):
    first = start(page, "sheet")
    good = picture(page)
    page.click("summary:text-is('Puzzle')")
    page.fill("#option-paths", "99999")
    assert fault(page, "paths") == "'99999' will not do. Give a whole number from 1 to 20,000."
    assert picture(page) == good
    page.fill("#option-paths", "")
    assert shown(page) == first
    assert not page.locator("aside .fault").count()
    drop(page, "broken.png", b"no picture")
    assert "broken.png is damaged" in fault(page, "mask")
    drop(page, "notes.docx", b"no use")
    assert "no use for notes.docx" in page.text_content("#notice:not([hidden])")
    page.evaluate(DROP, ["huge.ttf", 51_000_000])
    page.wait_for_selector("#notice:has-text('huge.ttf is over the limit of 50 MB')")
    assert picture(page) == good


def test_long_work_can_be_cancelled_or_replaced(page):
    start(page, "sheet")
    page.click("summary:text-is('Puzzle')")
    page.fill("#option-effort", "1000")
    page.wait_for_selector("#progress[value]")
    page.click("#cancel")
    assert "Cancelled" in page.text_content("#status")
    page.click("#retry")
    page.wait_for_selector("#progress[value]")
    page.fill("#option-effort", "0.5")
    shown(page)
    assert page.is_hidden("#status")
    assert "--effort 0.5" in command(page)


def test_figures_are_picked_by_sight_or_dropped_in(page, cli):
    start(page, "card")
    page.click("[data-option=mask] button")
    page.fill("#figure-search", "fish")
    page.click("#silhouettes button:visible")
    assert page.input_value("#option-mask") == "fish"
    drop(page, "my heart.png", HEART.read_bytes())
    page.wait_for_function("() => document.getElementById('option-mask').value == 'my heart.png'")
    Path("my heart.png").write_bytes(HEART.read_bytes())
    assert shown(page) == cli(command(page))["id"]


def test_openings_are_dragged_or_typed(page):
    start(page, "wall")  # 4 m by 2.4 m, with a door at 2.6 m
    drag(page, [on_sheet(page, 0.75, 0.6), on_sheet(page, 0.6, 0.6), on_sheet(page, 0.5, 0.6)])
    assert rows(page, "opening") == ["1.6m", "0m", "0.9m", "2m"]
    drag(page, [on_sheet(page, 2.5 / 4, 0.4 / 2.4), on_sheet(page, 2.4 / 4, 0.6 / 2.4)])
    assert rows(page, "opening") == ["1.6m", "0m", "0.8m", "1.8m"]
    page.click("text=Add a window")
    assert rows(page, "opening")[4:] == ["0.3m", "0.9m", "1m", "1m"]
    page.locator("[data-option=opening] input").nth(4).fill("3.5m")
    assert "Opening 2 runs off the wall" in fault(page, "opening")
    left = box_of(page, "#site .opening ~ .opening")["x"]
    assert left == pytest.approx(on_sheet(page, 3.5 / 4, 0)[0], abs=6)


def test_a_gate_is_clicked_on_the_outline(page, cli):
    start(page, "field")
    corners = [[0, 51], [0.001, 51], [0.001, 51.0004], [0, 51.0004], [0, 51]]
    Path("field.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [corners]}))

    def click_the_top():
        box = box_of(page, "#site .edge")
        page.mouse.click(box["x"] + box["width"] / 4, box["y"] + 2)
        return shown(page)

    click_the_top()
    (gate,) = rows(page, "gate")
    assert [float(n) for n in re.findall(r"[\d.]+", gate)] == pytest.approx([15, 0], abs=0.5)
    click_the_top()
    assert rows(page, "gate") == []
    drop(page, "field.geojson", Path("field.geojson").read_bytes())
    page.wait_for_selector("#notes:has-text('WGS84')")
    identity = click_the_top()
    (gate,) = rows(page, "gate")
    assert list(map(float, gate.split(","))) == pytest.approx([51.0004, 0.00025], abs=1e-5)
    assert cli(command(page))["id"] == identity


def test_it_works_by_keyboard(page):
    page.wait_for_selector("[data-start]")
    press(page, "Tab Tab Enter")
    shown(page)
    whole, plain = page.locator("#sheets image").bounding_box(), picture(page)
    press(page, "+ + ArrowLeft Tab Space")
    shown(page)
    near = page.locator("#sheets image").bounding_box()
    assert near["width"] == pytest.approx(2.25 * whole["width"], 0.01)
    assert picture(page) != plain
    assert "Answer: 0-" in page.text_content("#notes")
    unnamed = """all => all.filter(it => !(it.labels.length || it.ariaLabel || it.textContent
        || it.hidden)).map(it => it.outerHTML)"""
    assert page.eval_on_selector_all("input, select, button", unnamed) == []


def test_it_works_on_a_tablet_in_the_dark(browser, studio):
    with visit(browser, studio.address, **TABLET) as page:
        start(page, "wall")
        swipe(page, [on_sheet(page, x, 0.6) for x in (0.75, 0.6, 0.5)])
        assert rows(page, "opening")[0] == "1.6m"
        assert page.evaluate("document.documentElement.scrollWidth") == 768
        assert page.locator("#download").bounding_box()["height"] >= 44
        ground = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert max(map(int, re.findall(r"\d+", ground))) < 50


def test_settings_and_uploads_outlive_the_server(browser, cli, tmp_path):
    saved = cli("maze --size 5x5 -o mine.json")["id"]
    with running(tmp_path, "mine.json") as first, visit(browser, first.address) as page:
        assert shown(page) == saved
        page.click("#home")
        drop(page, "heart.png", HEART.read_bytes())
        identity = shown(page)
        first.stop()
        page.fill("#option-title", "Kept")
        assert "The studio has stopped" in page.text_content("#status[data-state=stopped]")
        with running(tmp_path, port=first.port) as second:
            page.click("#retry")
            page.wait_for_selector("#status:has-text('Open the address')")
            page.goto(second.address)
            assert (shown(page), page.input_value("#option-title")) == (identity, "Kept")
