import io
import random
from dataclasses import replace
from functools import cache

import pytest
from PIL import Image

import labyrinth
from labyrinth.base.errors import LabyrinthError
from labyrinth.formats import html
from labyrinth.hunt.answers import canonical, parse_pairs, sha256
from labyrinth.hunt.lock import Prize, read_lock, seal
from labyrinth.layout import screen
from labyrinth.layout.common.options import SheetOptions
from tests.browsing import drag, press, reload, touch
from tests.hunt import typed_forms as forms
from tests.hunt.solvers import pixels, route_moves
from tests.hunt.test_lock import SAMPLE_PRIZE, SAMPLES
from tests.hunt.typed_forms import PAIRS, PATHS

PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}


@cache
def small():
    return labyrinth.generate("4x3", seed="page", matching=parse_pairs(PAIRS))


def make_html(lock=None, design=None, title=None):
    design, file = replace(design or small(), title=title), io.BytesIO()
    locks = [lock] if lock else []
    html.write(screen.compose(design, "line", SheetOptions(unaided=True), *locks), file)
    return file.getvalue().decode()


def locked(prize):
    return seal(prize, {"pairs": PAIRS}, PATHS)


@pytest.fixture
def visit(tab, tmp_path):
    def open_page(device=None, **changes):
        (tmp_path / "page.html").write_text(make_html(**changes), encoding="utf-8")
        return tab(tmp_path / "page.html", device)

    return open_page


def verdict(page, typed):
    page.fill("#answer", typed)
    page.press("#answer", "Control+Enter")
    return page.locator("#verdict:is(.right, .wrong, .fault)").get_attribute("class")


def download(page):
    with page.expect_download() as started:
        page.click("#download")
    return Prize(started.value.suggested_filename, started.value.path().read_bytes())


def in_tile(page, x=0.5, y=0.5):
    """A point in the tile of row 1 and column 2."""
    return tuple(pixels(page, (2 + x, 1 + y)))


def tile_width(page):
    return in_tile(page, 1)[0] - in_tile(page, 0)[0]


def test_page_is_reproducible_and_holds_no_secret():
    assert make_html() == make_html()
    lock = locked(Prize("secret-name.txt", b"secret-text"))
    page = make_html(lock=lock)
    assert read_lock(page) == lock
    assert not any(secret in page for secret in (PAIRS, sha256(PAIRS), "secret-"))


def test_wrong_answer_then_right_answer_gives_the_prize_byte_for_byte(visit):
    prize = Prize("treasure.bin", random.Random(1).randbytes(300_000))
    page = visit(lock=locked(prize))
    assert verdict(page, "0-4 1-3") == "fault"
    assert verdict(page, "0-4 1-2 3-5") == "wrong"
    assert page.is_hidden("#prize")
    assert verdict(page, "5 to 2\n4:0, 3–1") == "right"
    assert download(page) == prize


def test_version_1_sample_opens_and_shows_its_text(visit):
    page = visit(lock=read_lock((SAMPLES / "lock-v1.json").read_text()))
    assert verdict(page, forms.PUBLISHED) == "right"
    assert page.text_content("#prize pre") == SAMPLE_PRIZE.data.decode()


def test_message_or_pairs_open_a_picture(visit):
    picture = io.BytesIO()
    Image.new("L", (7, 5)).save(picture, "png")
    lock = seal(Prize("map.PNG", picture.getvalue()), {"pairs": PAIRS, "word": "HELLO"}, PATHS)
    page = visit(lock=lock)
    verdicts = [verdict(page, typed) for typed in ("bye", "0-4 1-3", PAIRS, "Hello!")]
    assert verdicts == ["wrong", "fault", "right", "right"]
    image = page.locator("#prize img[src]")
    assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") == 7


def test_route_is_confirmed_without_a_prize(visit):
    maze = labyrinth.maze("4x3", seed="page")
    page, route = visit(design=maze), " ".join(route_moves(maze).lower())
    assert [verdict(page, typed) for typed in (route[:3], route)] == ["wrong", "right"]
    assert page.is_hidden("#prize")


def test_damage_is_not_called_a_wrong_answer(visit):
    lock = locked(SAMPLE_PRIZE)
    page = visit(lock=replace(lock, prize=lock.prize[:-1]))
    assert verdict(page, PAIRS) == "fault"
    page.evaluate("byId('lock').textContent = byId('lock').textContent.replace(': 10,', ': 11,')")
    assert verdict(page, PAIRS) == "fault"
    assert "damaged" in page.text_content("#verdict")


def test_users_text_stays_text(visit):
    text = '</script></title><b>"$lock ${svg} <script type="application/json" id="lock">&amp;'
    lock = locked(Prize("prize.txt", text.encode()))
    assert read_lock(make_html(lock=lock, title=text)) == lock
    page = visit(lock=lock, title=text)
    assert verdict(page, PAIRS) == "right"
    assert {page.title(), *page.locator("h1, pre").all_text_contents()} == {text}
    assert page.locator("b").count() == 0


def read_on_page(page, cases):
    return page.evaluate(
        """([cases, paths]) => Promise.all(cases.map(([kind, text]) =>
            canonical(kind, text, paths).catch((fault) => {
                if (fault instanceof Fault) return { fault: fault.message };
                throw fault;
            })))""",
        [[list(case[:2]) for case in cases], PATHS],
    )


def test_page_reads_every_typed_form(visit):
    page = visit()
    expected = [forms.ANSWERS[kind] for kind, _ in forms.ACCEPTED_CASES]
    assert read_on_page(page, forms.ACCEPTED_CASES) == expected
    for case, read in zip(
        forms.REFUSED_CASES, read_on_page(page, forms.REFUSED_CASES), strict=True
    ):
        assert case[2] in read["fault"]


def test_page_and_python_agree_on_garbled_forms(visit):
    rng, cases = random.Random(2), []
    for kind, text, *_ in (forms.ACCEPTED_CASES + forms.REFUSED_CASES) * 30:
        for _ in range(rng.randint(1, 3)):
            cut = rng.randint(0, len(text))
            text = text[:cut] + rng.choice(forms.FRAGMENTS) + text[cut + rng.randint(0, 1) :]
        cases.append((kind, text))
    for (kind, text), read in zip(cases, read_on_page(visit(), cases), strict=True):
        try:
            assert canonical(kind, text, PATHS) == read, text
        except LabyrinthError:
            assert isinstance(read, dict), text


def test_work_survives_a_reload_and_can_be_copied(visit):
    page = visit({"permissions": ["clipboard-read", "clipboard-write"]})
    page.fill("#answer", "4:0 3:1")
    page.click("[data-tool=pencil]")
    drag(page, [in_tile(page, 0, 0), in_tile(page, 1, 1)])
    page.click("[data-tool=bookmark]")
    page.mouse.click(*in_tile(page, 0.9, 0.5))
    reload(page)
    assert page.text_content("#progress") == "2 of 3 pairs. Labels 2, 5 are missing."
    assert page.locator("#labels :not(.used)").all_text_contents() == ["2", "5"]
    assert page.locator("#strokes path").count() == 1
    page.fill("#answer", page.input_value("#answer") + " 5:2")
    for button, copied in ("#copy-answer", PAIRS), ("#copy-bookmark", "1,2,E"):
        page.click(button)
        page.wait_for_selector(f"{button}:text('Copied')")
        assert page.evaluate("navigator.clipboard.readText()") == copied


def test_wheel_zooms_about_the_pointer_and_dragging_pans(visit):
    page = visit()
    (x, y), width = in_tile(page), tile_width(page)
    page.mouse.move(x, y)
    page.mouse.wheel(0, -150)
    page.evaluate("new Promise(requestAnimationFrame)")
    drag(page, [(x, y), (x - 30, y + 20)])
    assert tile_width(page) > 1.3 * width
    assert in_tile(page) == pytest.approx((x - 30, y + 20), abs=2)


def test_keyboard_alone_zooms_draws_and_bookmarks(visit):
    page = visit()
    width, strokes = tile_width(page), page.locator("#strokes path")
    press(page, "Tab +")
    x, _ = in_tile(page)
    press(page, "ArrowRight")
    assert tile_width(page) > width and in_tile(page)[0] < x
    press(page, "0 p Space ArrowRight ArrowDown Space")
    assert strokes.get_attribute("d") == "M2.5 1.5L2.5 1.5L3 1.5L3 2"
    page.press("#clear", "Enter")
    assert strokes.count() == 0
    press(page, "z")
    assert strokes.count() == 1
    press(page, "z 0 b ArrowLeft ArrowLeft ArrowUp")
    assert (strokes.count(), page.input_value("#bookmark")) == (0, "1,1,N")


def test_typed_bookmark_is_tidied_or_refused(visit):
    page = visit()
    page.fill("#bookmark", "2 03 w")
    page.press("#bookmark", "Enter")
    assert page.input_value("#bookmark") == "2,3,W" and page.is_visible("#flag")
    page.fill("#bookmark", "3,0,N")
    page.press("#bookmark", "Enter")
    assert "row up to 2" in page.text_content("#bookmark-fault") and page.is_hidden("#flag")


def test_on_a_phone_all_fits_and_a_pinch_zooms_without_drawing(visit):
    page = visit(PHONE, title="W" * 200)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    page.tap("[data-tool=pencil]")
    page.locator("#board").scroll_into_view_if_needed()
    (x, y), width = in_tile(page), tile_width(page)
    touch(page, *([(x - reach, y), (x + reach, y)] for reach in (20, 40)))
    assert tile_width(page) == pytest.approx(2 * width, rel=0.05)
    assert page.locator("#strokes path").count() == 0
