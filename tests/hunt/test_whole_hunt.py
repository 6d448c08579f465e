"""`labyrinth hunt`, judged by the files that it writes."""

import re
import tomllib
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

import labyrinth
from labyrinth.hunt.lock import read_lock, unseal
from labyrinth.jobs import hunt_folder
from labyrinth.jobs.hunt_file import read_hunt
from tests.browsing import PHONE, ready, reload, swipe
from tests.commands import ROOT, snapshot
from tests.hunt.solvers import pixels, route_points, verdict

TOP = 'title = "The Library"\nteams = ["Owls", "Foxes"]\naddress = "https://example.org/lib"\n'
WORD = """[[stage]]
message = "ZEPHYR"
size = "8x8"
paths = 9
prize = "Behind the <b>clock</b>."
hints = ["It blows.", "Westerly <i>breeze</i>"]
"""
MAZE = '[[stage]]\nkind = "maze"\nsize = "6x6"\nprize = "Unfold it."\nprize-file = "chart.png"\n'
PAIRS = '[[stage]]\nsize = "6x6"\npaths = 5\nprize = "Cake at https://example.org/cake"\n'
SMALL = '[[stage]]\nkind = "maze"\nsize = "5x5"\n'
RUN = "hunt in/hunt.toml -o out"


@pytest.fixture
def hunt(cli):
    """Writes the file, and with a line runs it."""
    Path("in").mkdir()
    Image.new("L", (7, 5)).save("in/chart.png")

    def run(text, line=RUN):
        Path("in/hunt.toml").write_text(text, "utf-8")
        return line and cli(line)["stages"]

    return run


def key_of(entry):
    return Path(entry["design"]).with_suffix(".key.txt")


def text_of(path):
    if path.suffix != ".pdf":
        return path.read_text("utf-8")
    document = pypdfium2.PdfDocument(path)
    pages = [page.get_textpage().get_text_range() for page in document]
    return " ".join([*pages, *document.get_metadata_dict().values()])


def hint_codes():
    return re.findall(r"\d{4} \d{4} \d{4}", text_of(Path("out/private/organiser.html")))


def scanned(path):
    picture = pypdfium2.PdfDocument(path)[0].render(scale=1, grayscale=True).to_numpy()
    return cv2.QRCodeDetectorAruco().detectAndDecode(np.ascontiguousarray(picture))[0]


def ids(stages):
    return [labyrinth.load(entry["design"]).id for entry in stages]


def test_a_team_plays_from_its_start_card_to_the_last_prize(hunt, tab):
    designs = [labyrinth.load(it["design"]) for it in hunt(TOP + WORD + MAZE + PAIRS)[:3]]
    address = scanned("out/print/Owls-start.pdf")
    page = tab(address.replace("https://example.org/lib", "out/site"), PHONE)
    assert page.text_content("h1") == "The Library · Owls · Stage 1 of 3"
    _, owls, _, foxes = hint_codes()
    page.fill("#hint-code", foxes)
    page.tap("#open-hint")
    expect(page.locator("#hint-fault")).to_contain_text("opens no hint")
    page.fill("#hint-code", owls.translate(str.maketrans("0123456789 ", "٠١٢٣٤٥٦٧٨٩-")))
    page.tap("#open-hint")
    for _ in range(2):
        expect(page.locator("#hint-list li")).to_have_text(["Sealed", "Westerly <i>breeze</i>"])
        reload(page)
    assert verdict(page, "breeze") == "wrong"
    assert verdict(page, "zephyr") == "right"
    assert page.text_content("#prize") == "Behind the <b>clock</b>.Next puzzle"
    with page.expect_navigation():
        page.tap("#next")
    swipe(ready(page), pixels(page, route_points(designs[1])))
    assert (verdict(page), page.text_content("#prize pre")) == ("right", "Unfold it.")
    assert page.locator("#prize img").evaluate("image => image.naturalWidth") == 7
    with page.expect_navigation():
        page.tap("#next")
    assert verdict(ready(page), designs[2].solve().answer) == "right"
    assert page.get_attribute("#prize pre a", "href") == "https://example.org/cake"
    assert page.locator("#next").count() == 0


def test_the_public_folders_hold_no_secret_and_the_organiser_has_all(hunt):
    stages = hunt(TOP + WORD + MAZE + PAIRS)
    designs = [labyrinth.load(it["design"]) for it in stages]
    listed = ["ZEPHYR", "Behind the", "Unfold", "chart.png", "Cake", "It blows", "Westerly"]
    listed += [Path(it["page"]).stem for it in stages if it["stage"] > 1]
    listed += [it.solve().answer for it in designs]
    unlisted = [text for it in designs for text in (it.seed, it.solve().sha256)]
    unlisted += [it.request["hunt"]["secret"] for it in designs]
    unlisted += [form for code in hint_codes() for form in (code, code.replace(" ", ""))]
    public = [*Path("out/site").iterdir(), *Path("out/print").iterdir()]
    assert len(public) == (6 + 1) + (6 + 2)
    for path in public:
        held = (text_of(path) + path.read_bytes().decode("latin-1")).lower()
        assert [it for it in listed + unlisted if it.lower() in held] == [], path
        # Nor does one team's sheet or the front page show where another starts.
        starts = [it["team"] for it in stages if Path(it["page"]).stem in held]
        assert starts == [path.stem.removesuffix("-start")] * path.stem.endswith("-start")
    sheet = text_of(Path("out/private/organiser.html"))
    assert all(it in sheet for it in listed)
    assert (sheet.count("Strength:"), len(set(hint_codes())), "<i>" in sheet) == (6, 4, False)


def test_the_organiser_reads_a_code_and_tries_a_page_on_a_phone(hunt, browser):
    hunt(TOP + WORD + MAZE)
    with browser.new_page(**PHONE) as page:
        page.goto(Path("out/private/organiser.html").resolve().as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
        foxes = page.locator("section", has_text="Foxes").first
        expect(foxes).to_contain_text(f"Code for hint 2: {hint_codes()[3]}")
        foxes.get_by_text("Try it").tap()
        expect(page.locator("h1")).to_have_text("The Library · Foxes · Stage 1 of 2")


def test_the_manuals_hunt_is_made(hunt):
    manual = (ROOT / "docs/hunts.md").read_text("utf-8")
    assert len(hunt(re.findall("```toml(.*?)```", manual, re.S)[0])) == 4


def test_a_large_sheet_has_rulers_for_a_bookmark(hunt):
    (only,) = hunt('[[stage]]\nsize = "24x24"\npaths = 4')
    assert {"r10", "c10"} <= set(re.findall(r"[rc]\d+", text_of(Path(only["sheet"]))))


def test_teams_have_their_own_answers_and_the_same_letters(hunt, cli):
    stages = hunt("teams = 4\n" + WORD + MAZE)
    assert [(it["team"], it["stage"]) for it in stages] == [(t, s) for t in "1234" for s in (1, 2)]
    words = [labyrinth.load(it["design"]) for it in stages[::2]]
    rims = [Counter(it.body.message.letters) for it in words]
    assert rims == rims[:1] * 4
    for entry, following, design in zip(stages[::2], stages[1::2], words, strict=True):
        assert design.id in text_of(Path(entry["sheet"]))
        lock = read_lock(Path(entry["page"]).read_text("utf-8"))
        assert [it for it in words if unseal(lock, it.solve().answer)] == [design]
        opened = cli(f"unlock {entry['page']} --answer {key_of(entry)} --force")
        assert opened["next"] == Path(following["page"]).name
        assert Path("prize.txt").read_text() == f"Behind the <b>clock</b>.\n\n{opened['next']}"
    assert cli(f"unlock {following['page']} --answer {key_of(following)}")["words"] == "Unfold it."
    assert Path("chart.png").read_bytes() == Path("in/chart.png").read_bytes()


def test_few_answers_are_shared_out_and_too_few_are_told_of(hunt, cli):
    stage = '[[stage]]\nsize = "4x4"\npaths = 3\n'
    assert len({labyrinth.solve(it["design"]).answer for it in hunt(f"teams = 6\n{stage}")}) == 6
    hunt('teams = 2\n[[stage]]\nsize = "4x4"\npaths = 1', None)
    assert "too few answers" in cli.run("hunt in/hunt.toml -o few")[2]


def test_one_set_serves_all_from_the_front_page(hunt):
    (only,) = hunt('language = "de"\npaper = "a5"\n' + SMALL)
    assert (only["team"], Path(only["page"])) == (None, Path("out/site/index.html"))
    assert "Etappe 1 von 1" in text_of(Path(only["sheet"]))
    assert pypdfium2.PdfDocument(only["sheet"])[0].get_width() == pytest.approx(420, abs=1)
    prize = unseal(read_lock(Path(only["page"]).read_text("utf-8")), key_of(only).read_text())
    assert prize.data.decode() == "Die Rätseljagd ist geschafft."


def test_a_second_run_keeps_puzzles_addresses_and_codes(hunt, cli):
    first = hunt(TOP + WORD + SMALL)
    before, codes, sheets = ids(first), hint_codes(), snapshot(Path("out/print"))
    Path("out/site/logo.png").write_text("mine")
    assert hunt(TOP + WORD + SMALL) == first
    assert snapshot(Path("out/print")) == sheets
    # Another team, stage, look and prize, and no address.
    top = 'teams = ["Bats", "Owls", "Foxes"]\npaper = "letter"\n'
    later = hunt(top + SMALL + WORD.replace("clock", "door") + PAIRS)
    assert {it["page"] for it in first} < {it["page"] for it in later}
    assert [ids(later)[n] for n in (4, 3, 7, 6)] == before
    assert not list(Path("out/print").glob("*start*"))
    assert hunt(TOP + WORD + SMALL, f"{RUN} --force") == first
    assert (ids(first), hint_codes()) == (before, codes)
    assert snapshot(Path("out/print")) == sheets
    assert len(list(Path("out/site").iterdir())) == 4 + 2
    assert len(list(Path("out/private").iterdir())) == 4 * 2 + 2


def test_nothing_is_lost_without_force(hunt, cli):
    stages = hunt(TOP + SMALL)
    hunt(TOP + SMALL.replace("5x5", "6x6"), None)
    assert "2 puzzles that these settings would drop" in cli.refuses(RUN)
    hunt(TOP + SMALL, None)
    for path in (key_of(stages[0]), Path(stages[0]["page"]), Path("out/site/index.html")):
        written = path.read_bytes()
        path.write_bytes(b"mine" + written)
        assert path.name in cli.refuses(RUN)
        path.write_bytes(written)
    assert "web site" in cli.refuses("hunt in/hunt.toml -o out/site/more")


def test_a_seed_gives_the_same_puzzles_but_never_the_addresses(hunt, cli):
    text = f'seed = "demo"\n{TOP}{WORD}'
    hunt(text, None)
    assert "seed is easier to guess" in cli.refuses(RUN)
    one, other = (hunt(text, f"hunt in/hunt.toml -o {name} --force") for name in "ab")
    assert ids(one) == ids(other)
    assert len({Path(it["page"]).name for it in one + other}) == 4
    ((design, _),) = hunt_folder.sample(read_hunt(tomllib.loads(text), Path("in/any.toml")))
    assert design.id == ids(one)[0]


def test_any_name_of_a_team_stays_text_and_stays_in_the_folder(hunt):
    stages = hunt(f'teams = ["../<b>Up", "Die Füchse", "con", "a.key", "…"]\n{SMALL}')
    assert {Path(it["sheet"]).parent for it in stages} == {Path("out/print")}
    assert all(it["team"] in text_of(Path(it["sheet"])) for it in stages)
    assert not any("<b>Up" in text_of(path) for path in Path("out").rglob("*.html"))


@pytest.mark.parametrize(
    ("mistake", "key"),
    [
        ('mesage = "A"', "'message'"),
        ('size = "big"', "size"),
        ('kind = "walk"', "kind"),
        ('kind = "maze"\nmessage = "A"', "message"),
        ('kind = "maze"\nsize = "6x6"\nbraid = 1', "braid"),
        ('message = "LONGER"\npaths = 2', "paths"),
        ('prize-file = "lost.png"', "prize-file"),
        ("prize = []", "prize"),
        ('hints = ["a", ""]', "hints"),
        ('preset = "knds"', "preset"),
        ('size = "4x4"\ncolour-by = "path"', "colour-by"),
        ("teams = 2", "teams"),
    ],
)
def test_a_mistake_names_its_stage_and_key(hunt, cli, mistake, key):
    hunt(f"{SMALL}[[stage]]\n{mistake}", None)
    error = cli.refuses(RUN)
    assert error.startswith("Error: Stage 2") and key in error and "--" not in error
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('title = "Nothing"', "no stages"),
        ('[stage]\nsize = "4x4"', "[[stage]]"),
        (f"teams = 0\n{SMALL}", "teams"),
        (f'teams = ["Owls", "owls"]\n{SMALL}', "too like"),
        (f'address = "javascript:alert(1)"\n{SMALL}', "address"),
        (f'address = "http://example.org"\n{SMALL}', "https://"),
        (f'prize = "Cake"\n{SMALL}', "prize"),
    ],
)
def test_a_mistake_at_the_top_is_named(hunt, cli, text, cause):
    hunt(text, None)
    assert cause in cli.refuses(RUN)


@pytest.mark.parametrize("part", ["next", "hints", "key"])
def test_a_page_that_fails_its_check_is_never_written(hunt, cli, monkeypatch, part):
    locks, other = hunt_folder._locks, labyrinth.maze("9x9")

    def spoiled(whole, puzzle):
        if part == "hints":
            return locks(whole, puzzle)[:-1] or locks(whole, puzzle)
        place = puzzle.place._replace(secret="another")
        return locks(
            whole, puzzle._replace(**{"place": place} if part == "next" else {"design": other})
        )

    monkeypatch.setattr(hunt_folder, "_locks", spoiled)
    hunt(SMALL + 'hints = "Left."\n' * (part == "hints") + SMALL, None)
    assert "failed its check" in cli.refuses(RUN)
