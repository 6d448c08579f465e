"""In a browser: the controls, what they say, and what is done by hand on the picture."""

import re
import zipfile
from pathlib import Path

import pytest

from labyrinth.studio.plain import STARTS
from tests.browsing import drag, press, swipe
from tests.oracles import pdf_text
from tests.studio.driving import (
    HEART,
    begin,
    box_of,
    changing,
    click_the_top_edge,
    command,
    control,
    download,
    drop,
    fault,
    in_force,
    on_sheet,
    pictures,
    pixels,
    put,
    refused,
    rows,
    shown,
    start,
    use,
    visit,
)

TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "color_scheme": "dark"}
JARGON = re.compile(r"--[a-z]|\blabyrinth (generate|maze|walk|book|render|lock|hunt)|/tmp|`")
NEEDED = {
    "sheet": {"Difficulty", "Flowing lines"},
    "card": {"Shape", "Pictures and words"},
    "book": {"Length", "Answers"},
    "wall": {"Doors and windows", "How it goes up", "Within reach"},
    "field": {"Picture from the air", "Emergency exits", "Name on the map"},
    "lawn": {"Overall width"},
    "hunt": {"Stages", "Prize", "Teams"},
}


@pytest.mark.parametrize("name", STARTS)
def test_a_start_shows_what_its_job_needs_in_plain_words_and_all_in_sight(page, name):
    page.click(f"[data-start={name}] img")
    page.wait_for_selector("#first .control")
    if name == "book":
        put(page, count="2")
    shown(page)
    labels = page.locator("#first .control > label:visible").all_text_contents()
    assert len(labels) <= 8
    assert NEEDED[name] <= set(labels)
    for part in ("#first", "#facts", "#toolbar"):
        assert box_of(page, part)["bottom"] <= 800
    assert page.eval_on_selector("#facts", "it => it.scrollHeight <= it.clientHeight")
    page.click("#rest > summary")
    assert not JARGON.search(page.inner_text("body"))


@pytest.mark.parametrize(
    ("name", "values", "label"),
    [
        ("sheet", {"size": "4x4", "paths": "50"}, "Number of lines"),
        ("sheet", {"paths": "2", "message": "LIGHTHOUSE"}, "Number of lines"),
        ("wall", {"reach": "9 parsecs"}, "Within reach"),
        ("field", {"path_width": "70m"}, "Width of the paths"),
        ("book", {"count": "0"}, "Length"),
        ("hunt", {"address": "nowhere"}, "Where it will be online"),
    ],
)
def test_an_error_names_its_control_and_no_flag(page, name, values, label):
    begin(page, name, **values)
    assert label in refused(page)
    assert not JARGON.search(page.inner_text("body"))
    assert page.locator("aside .wrong:visible").count() == 1


def test_a_remedy_is_a_button(page):
    start(page, "sheet", difficulty="child", paths="2")
    put(page, message="LIGHTHOUSE")
    refused(page)
    page.click("#remedies button:has-text('Number of lines')")
    shown(page)
    page.check("#solution")
    page.wait_for_selector("#notes:has-text('Answer: LIGHTHOUSE')")


def test_a_remedy_for_a_stage_changes_that_stage(page):
    begin(page, "hunt", stage=[{"message": "OWL", "paths": "2"}])
    assert refused(page).startswith("Stage 1: ")
    page.click("#remedies button:has-text('Number of lines')")
    page.wait_for_function("() => document.getElementById('stage-paths').value === '3'")


def test_an_error_stands_by_its_control_and_the_picture_stays(page):
    first, good = start(page, "sheet", difficulty="child"), pictures(page)
    put(page, paths="99999")
    assert fault(page, "paths") == "'99999' will not do. Give a whole number from 1 to 20,000."
    assert pictures(page) == good
    put(page, paths="")
    assert shown(page) == first
    assert not page.locator("aside .fault").count()
    drop(page, ("broken.png", b"no picture"), on="[data-option=mask]")
    assert "broken.png is damaged" in refused(page)
    assert page.is_visible("[data-option=mask].wrong")
    drop(page, ("huge.toml", 100_001))
    page.wait_for_selector("#notice:has-text('huge.toml is over the limit of 0.1 MB')")
    assert pictures(page) == good


def test_a_presets_values_are_shown_as_they_apply_and_its_switches_turn_off(page, cli):
    start(page, "book", count="2", preset="kids", cover=False)
    assert control(page, "printer").input_value() == "kdp"
    assert control(page, "large_print").is_checked()
    assert control(page, "belongs_to").is_checked()
    assert "Varies by page" in page.inner_text("[data-option=kind]")
    before = pictures(page)
    put(page, belongs_to=False, count="")
    page.wait_for_selector("#option-count[placeholder='30']")
    put(page, count="2")
    shown(page)
    assert pictures(page) != before
    (book,) = download(page, "book.pdf")
    assert "belongs" not in pdf_text(book, 0) + pdf_text(book, 1)


def test_a_lawns_grey_values_are_those_in_force(page, cli):
    start(page, "lawn", width="12m")
    said = cli(command(page))
    for name, reported in (("path_width", "path_width_mm"), ("wall_width", "least_wall_mm")):
        number, unit = in_force(page, name).split()
        millimetres = float(number) * {"m": 1000, "cm": 10, "mm": 1}[unit]
        assert millimetres == pytest.approx(said[reported], abs=6)


def test_a_book_is_as_long_as_asked_and_is_labelled_truly(page):
    start(page, "book", difficulty="child", per_page="2", cover=False)
    page.fill("#option-pages", "2")
    assert in_force(page, "count") == "4"
    for answers, group in (("back", "secret"), ("separate", "public")):
        put(page, answers=answers)
        download(page)
        assert page.locator(f"#{group} a[download='book.pdf']").count() == 1


def test_a_hunt_has_the_stages_and_prizes_that_were_typed(page, cli):
    start(page, "hunt")
    page.fill("#stage-message", "OWL")
    page.fill("#stage-prize", "You win $50")
    page.click("text=Add a stage")
    page.select_option("#stage-kind", "maze")
    page.fill("#stage-prize", "The end")
    shown(page)
    assert len(pictures(page)) == 3
    zipfile.ZipFile(download(page, "everything.zip")[0]).extractall()
    Path("answer.txt").write_text("owl")
    cli("unlock site/index.html --answer answer.txt -o prize.txt")
    assert Path("prize.txt").read_text().startswith("You win $50")
    assert len(list(Path("print").iterdir())) == 3
    assert page.locator("#secret a[download='private.zip']").count() == 1


def test_variations_undo_and_reload(page):
    first = start(page, "card", difficulty="child", flow=False)
    page.click("#vary")
    page.wait_for_selector("#contacts .card:last-child img")
    small = page.eval_on_selector_all("#contacts img", "all => all.map(it => it.src)")
    assert len(set(small)) == 6
    page.click("#contacts .card:last-child")
    second = shown(page)
    assert second != first
    put(page, title="<img src=x onerror=alert(1)>")
    shown(page)
    titled = pictures(page)
    page.reload()
    assert (shown(page), pictures(page)) == (second, titled)
    assert "<img src=x" in command(page)
    page.click("#undo")
    assert page.input_value("#option-title") == "For you"
    page.click("#undo")
    assert shown(page) == first
    page.click("#redo")
    assert shown(page) == second


def test_long_work_can_be_cancelled_or_replaced(page):
    begin(page, "sheet", effort="1000")
    page.wait_for_selector("#progress[value]")
    page.click("#cancel")
    assert "Cancelled" in page.text_content("#status")
    page.click("#retry")
    page.wait_for_selector("#progress[value]")
    put(page, effort="0.5")
    shown(page)
    assert "--effort 0.5" in command(page)


def test_figures_are_picked_by_sight_and_words_are_dragged_into_place(page, cli):
    start(page, "card", difficulty="child", flow=False)
    page.click("#option-mask")
    page.fill("#figure-search", "fish")
    page.click("#silhouettes button[value=fish]")
    page.click("[data-option=art] >> text=Add words")
    page.keyboard.insert_text("Ben is 6")
    shown(page)
    drag(page, [on_sheet(page, 0.5, y) for y in (0.915, 0.9, 0.815)])
    assert "--mask fish --art 'text:Ben is 6@15,78,70,7'" in command(page)
    Path("my heart.png").write_bytes(HEART.read_bytes())
    with changing(page):
        drop(page, Path("my heart.png"), on="[data-option=mask]")
    assert shown(page) == cli(command(page))["id"]


def test_openings_are_dragged_or_typed(page):
    start(page, "wall", pitch="15cm")  # 4 m by 2.4 m, with a door at 2.6 m
    drag(page, [on_sheet(page, 0.75, 0.6), on_sheet(page, 0.6, 0.6), on_sheet(page, 0.5, 0.6)])
    assert rows(page, "opening") == ["1.6m", "0m", "0.9m", "2m"]
    shown(page)
    drag(page, [on_sheet(page, 2.5 / 4, 0.4 / 2.4), on_sheet(page, 2.4 / 4, 0.6 / 2.4)])
    assert rows(page, "opening") == ["1.6m", "0m", "0.8m", "1.8m"]
    page.click("text=Add a window")
    assert rows(page, "opening")[4:] == ["0.3m", "0.9m", "1m", "1m"]
    page.locator("[data-option=opening] input").nth(4).fill("3.5m")
    assert "Opening 2 runs off the wall" in refused(page)
    assert page.is_visible("[data-option=opening].wrong")
    left = box_of(page, "#site .opening ~ .opening")["x"]
    assert left == pytest.approx(on_sheet(page, 3.5 / 4, 0)[0], abs=6)


def test_a_labyrinth_on_a_wall_leaves_the_door_bare_and_in_sight(page):
    start(page, "wall", kind="walk")
    door = box_of(page, "#site .opening")
    assert (door["left"], door["top"]) == pytest.approx(on_sheet(page, 2.6 / 4, 0.4 / 2.4), abs=3)
    greys = pixels(page)  # 200 to a metre
    assert greys[82:, 522:698].min() > 200 > greys.min()


def test_a_gate_is_clicked_on_the_outline_and_hides_no_label(page):
    start(page, "field", width="40m", height="30m")
    click_the_top_edge(page)
    (gate,) = rows(page, "gate")
    assert [float(n) for n in re.findall(r"[\d.]+", gate)] == pytest.approx([10, 0], abs=0.5)
    mark, sheet, greys = box_of(page, "#site .gate"), box_of(page, "#sheets image"), pixels(page)
    left, right, top, bottom = (
        round((mark[side] - sheet[axis]) * 800 / sheet["width"])
        for side, axis in (("left", "x"), ("right", "x"), ("top", "y"), ("bottom", "y"))
    )
    assert greys[top - 20 : top, left - 10 : right + 10].min() < 30  # "Start" is above it.
    assert greys[top:bottom, left:right].min() > 30
    click_the_top_edge(page)
    assert rows(page, "gate") == []


def test_a_file_of_several_fields_offers_each_as_a_button(page, shared):
    start(page, "field", path_width="5m")
    drop(page, shared / "cases/boundaries/three-named-fields.kml")
    assert not JARGON.search(refused(page))
    assert page.locator("#remedies button").count() == 3
    page.click("#remedies button")
    assert shown(page)


def test_a_picture_from_the_first_screen_begins_a_sheet(page):
    use(page, HEART, as_="art")
    page.wait_for_selector("[data-option=art] .chip")
    assert "--art heart.png@" in command(page)


def test_it_works_by_keyboard(page):
    page.focus("#home")
    press(page, "Tab Enter")
    shown(page)
    whole, plain = box_of(page, "#sheets image"), pictures(page)
    press(page, "+ + ArrowLeft Tab Space")
    shown(page)
    assert box_of(page, "#sheets image")["width"] == pytest.approx(2.25 * whole["width"], 0.01)
    assert pictures(page) != plain
    assert "Answer: 0-" in page.text_content("#notes")
    unnamed = """all => all.filter(it => !(it.labels.length || it.ariaLabel || it.textContent
        || it.hidden)).map(it => it.outerHTML)"""
    assert page.eval_on_selector_all("input, select, button", unnamed) == []


def test_it_works_on_a_tablet_in_the_dark(browser, studio):
    with visit(browser, studio.address, **TABLET) as page:
        start(page, "wall", pitch="20cm")
        swipe(page, [on_sheet(page, x, 0.6) for x in (0.75, 0.6, 0.5)])
        assert rows(page, "opening")[0] == "1.6m"
        assert page.evaluate("document.documentElement.scrollWidth") == 768
        assert page.locator("#download").bounding_box()["height"] >= 44
        ground = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert max(map(int, re.findall(r"\d+", ground))) < 50


def test_enter_takes_words_that_name_no_figure_as_letters(page):
    start(page, "card", flow=False)
    page.click("#option-mask")
    page.fill("#figure-search", "J & Q")
    with changing(page):
        page.press("#figure-search", "Enter")
    assert rows(page, "mask") == ["J & Q"]


def test_a_fields_hint_is_not_squeezed_and_its_plans_are_named(page):
    start(page, "field", width="60m", height="45m", aerial=[["heart"]])
    assert box_of(page, "#site-tools .help")["height"] < 60
    download(page)
    assert page.locator("#made a:has-text('Plans for setting out')").count() == 1
