"""In a browser: no work is lost, no file is guessed at, and what is saved opens as it was."""

import io
import re
from pathlib import Path

import pytest
from PIL import Image, ImageOps

from labyrinth.studio.plain import STARTS
from tests.oracles import pdf_text
from tests.studio.driving import (
    HEART,
    changing,
    click_the_top_edge,
    command,
    control,
    download,
    drop,
    fetched,
    in_force,
    pictures,
    put,
    refused,
    rows,
    shown,
    start,
    use,
    visit,
)
from tests.studio.running import running

SMALL = {
    "sheet": {"difficulty": "child"},
    "card": {"difficulty": "child", "mask": "circle"},
    "book": {"count": "2", "difficulty": "child"},
    "wall": {"pitch": "20cm", "panels": "a0"},
    "field": {"width": "30m", "height": "24m"},
    "lawn": {"width": "12m"},
    "hunt": {"teams": "Owls"},
}


@pytest.mark.parametrize("name", STARTS)
def test_what_is_saved_opens_as_it_was_and_can_be_edited_and_saved_again(page, cli, name):
    identity, first = start(page, name, **SMALL[name]), pictures(page)
    line = command(page)
    preset = fetched(page, page.locator("#save-preset"))
    whole, *design = download(page, "everything.zip", *[".json"] * bool(identity))
    for file in (preset, *design, whole):
        page.click("#home")
        assert use(page, file) == identity
        assert (page.text_content("#making"), pictures(page)) == (STARTS[name]["title"], first)
    put(page, title="Again")
    assert shown(page) == identity
    edited = pictures(page)
    assert edited != first
    use(page, *download(page, "everything.zip"))
    assert (pictures(page), in_force(page, "title")) == (edited, "Again")
    assert not identity or cli(f"{line} --force")["id"] == identity


def test_a_file_of_no_use_is_refused_in_place_and_the_studios_zip_opens(page):
    identity = start(page, "field", **SMALL["field"], origin="51,-1")
    whole, *others = download(page, "everything.zip", ".kml", ".gpx", ".key.txt", ".stakes.csv")
    for name in ("field", "sheet"):
        page.click("#home")
        start(page, name, **SMALL[name])
        before = page.url, pictures(page), page.evaluate("JSON.stringify(localStorage)")
        for file in others:
            drop(page, file)
            page.wait_for_selector(f"#notice:has-text('{file.name}')")
        assert (page.url, pictures(page), page.evaluate("JSON.stringify(localStorage)")) == before
    assert use(page, whole) == identity
    assert page.text_content("#making") == "Field"


def test_a_photo_is_asked_about(page):
    plain = start(page, "sheet", difficulty="child")
    drop(page, HEART)
    page.wait_for_selector("#asking[open]")
    assert page.locator("#uses strong").all_text_contents() == [
        "The puzzle’s shape",
        "A picture in the lines",
        "A hidden picture",
        "Art beside the puzzle",
    ]
    page.keyboard.press("Escape")
    assert shown(page) == plain
    put(page, kind="maze", size="24x24")
    for option in ("mask", "tone", "reveal", "art"):
        use(page, HEART, as_=option)
        assert re.findall(r"--(\w+) '?heart\.png", command(page)) == [option]
        page.click("#undo")


def test_a_second_file_of_one_name_changes_no_other_work(page):
    upside_down = io.BytesIO()
    ImageOps.flip(Image.open(HEART)).save(upside_down, "PNG")
    start(page, "sheet", kind="maze", difficulty="child")
    first = use(page, ("photo.png", HEART.read_bytes()), as_="mask")
    page.click("#home")
    start(page, "sheet", kind="maze", difficulty="child")
    use(page, ("photo.png", upside_down.getvalue()), as_="mask")
    assert "photo 2.png" in page.text_content("[data-option=mask]")
    page.click("#home")
    page.click("#works li:last-child .card")
    assert shown(page) == first


def test_a_boundary_makes_a_fresh_field_and_keeps_its_gates_when_dropped_again(page, cli, plot):
    start(page, "field", path_width="3m")
    with changing(page), page.expect_file_chooser() as chooser:
        page.click("#option-boundary")
        chooser.value.set_files(plot)
    shown(page)
    assert page.is_hidden("#option-height")
    identity, (gate,) = click_the_top_edge(page), rows(page, "gate")
    assert list(map(float, gate.split(","))) == pytest.approx([51.0003, 0.00015], abs=1e-5)
    with page.expect_response(re.compile("uploads")):
        drop(page, plot)
    assert cli(command(page))["id"] == identity == shown(page)
    assert rows(page, "gate") == [gate]


def test_all_four_files_of_a_shapefile_open(page, shared):
    parts = sorted((shared / "cases/boundaries").glob("deleted-record.*"))
    assert len(parts) == 4
    start(page, "field", path_width="6m")
    use(page, *parts)
    assert "--boundary deleted-record.shp" in command(page)
    assert page.is_hidden("#notice")


def test_a_lawn_keeps_its_width_in_a_garden(page, plot):
    start(page, "lawn", width="12m")
    use(page, plot)
    width = re.search(r"Labyrinth: ([\d.]+) m by", page.text_content("#notes"))[1]
    assert float(width) == pytest.approx(12, abs=0.05)
    kml = download(page, ".kml")[0].read_text()
    places = [(float(x), float(y)) for x, y in re.findall(r"(-?\d+\.\d+),(\d+\.\d+)", kml)]
    assert places
    assert all(-1e-6 < x < 0.000601 and 50.999999 < y < 51.000301 for x, y in places)


def test_an_opened_design_is_whole_and_its_edits_are_on_the_first_screen(page, cli):
    wall = "--width 3m --height 2m --opening 1m 0m 0.8m 1.5m --pitch 15cm"
    identity = cli(f"generate {wall} --tone {HEART} -o wall.json")["id"]
    assert use(page, Path("wall.json")) == identity
    assert rows(page, "opening") == ["1m", "0m", "0.8m", "1.5m"]
    control(page, "tone")
    assert "The saved picture" in page.text_content("[data-option=tone]")
    assert "data:" not in page.inner_html("#settings [data-option=tone]")
    put(page, title="Hall", ink="#aa0000")
    assert shown(page) == identity
    edited = pictures(page)
    page.click("#home")
    cli("maze --preset field --width 30m --height 24m --gate 9m,0m --gate 30m,9m -o field.json")
    use(page, Path("field.json"))
    assert rows(page, "gate") == ["9m,0m", "30m,9m"]
    page.click("#home")
    page.click("#works .card:has-text('Hall')")
    assert (shown(page), pictures(page)) == (identity, edited)


def test_with_the_code_rubbed_out_the_download_is_still_the_picture(page):
    start(page, "sheet", difficulty="child")
    put(page, seed="mine")
    control(page, "seed").blur()
    put(page, seed="")
    assert shown(page) in pdf_text(download(page, ".pdf")[0])


def test_a_reload_with_a_bad_value_keeps_the_last_good_picture(page):
    start(page, "sheet", difficulty="child")
    good = pictures(page)
    put(page, paths="99999")
    refused(page)
    page.reload()
    assert "Number of lines" in refused(page)
    assert pictures(page) == good


def test_two_tabs_keep_separate_work_and_back_leads_to_the_first_screen(page):
    start(page, "sheet", difficulty="child")
    other = page.context.new_page()
    other.goto(page.url)
    shown(other)
    for tab, title in ((page, "One"), (other, "Two")):
        put(tab, title=title)
    for tab, title in ((page, "One"), (other, "Two")):
        tab.reload()
        shown(tab)
        assert in_force(tab, "title") == title
    other.close()
    page.go_back()
    page.wait_for_selector("#starts:not([hidden])")
    assert page.locator("#works strong").all_text_contents() == ["Two", "One"]


def test_work_and_uploads_outlive_the_server(browser, cli, tmp_path):
    saved = cli("maze --size 5x5 -o mine.json")["id"]
    with running(tmp_path, "mine.json") as first, visit(browser, first.address) as page:
        assert shown(page) == saved
        use(page, HEART, as_="art")
        first.stop()
        put(page, title="Kept")
        assert "The studio has stopped" in page.text_content("#status[data-state=stopped]")
        with running(tmp_path, port=first.port) as second:
            page.click("#retry")
            page.wait_for_selector("#status:has-text('Open the address')")
            page.goto(second.address)
            page.click("#works .card")
            assert (shown(page), in_force(page, "title")) == (saved, "Kept")
