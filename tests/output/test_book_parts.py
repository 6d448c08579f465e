"""Sections' options, the pages round the puzzles, covers, and the files beside a book."""

import re
import statistics
import subprocess
from pathlib import Path

import numpy as np
import pdfplumber
import pypdf
import pypdfium2
import pytest
import reportlab
from PIL import Image
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

import labyrinth
from labyrinth.base.units import paper
from labyrinth.jobs.book import cover
from labyrinth.jobs.book.printers import IN_COLOUR, ON_CREAM, ON_WHITE, PRINTERS
from tests import oracles
from tests.commands import saved, snapshot
from tests.output.test_book import index
from tests.print_rules import assert_printable, demands

SMALL = "--kind maze --difficulty child --seed 1"


def texts(path):
    pages = range(len(pypdf.PdfReader(path).pages))
    return [" ".join(oracles.pdf_text(path, page).split()) for page in pages]


def designs(path="b.pdf"):
    return [saved(row["design"]) for row in index(Path(path))]


def describe(toml):
    Path("b.toml").write_text(toml, encoding="utf-8")
    return "book b.toml -o b.pdf"


def own_pdf(name, size, *words):
    canvas = Canvas(name, size)
    for word in words:
        canvas.drawString(100, 100, word)
        canvas.linkURL("about:blank", (0, 0, 9, 9))
        canvas.showPage()
    canvas.save()


def colours(path, page):
    picture = pypdfium2.PdfDocument(path)[page].render().to_pil().convert("RGB")
    return {colour for _, colour in picture.getcolors(picture.width * picture.height)}


def test_a_section_cycles_through_lists_of_any_option(cli):
    cli(
        describe("""
        difficulty = "child"
        [[section]]
        kind = ["maze", "spaghetti"]
        count = 4
        title = ["North", "South", "East"]
        size = ["8x8", "6x6"]
        weave = 0.5
        cells = ["square", "hex"]
        icons = ["dog,cat,bone", "fish,frog,worm", "none", "none"]
        ink = ["red", "blue"]
        [[section]]
        count = 2
        message = ["CAT", "NONE"]
        palette = ["lime", "magenta"]
        seed = "mine"
        """)
    )
    made, pages = designs(), texts("b.pdf")
    at = [int(row["page"]) - 1 for row in index(Path("b.pdf"))]
    assert [it["kind"] for it in made[:4]] == ["maze", "spaghetti"] * 2
    assert [it.get("icons", {}).get("figures") for it in made[:3]] == [
        ["dog", "bone"],
        ["fish", "frog", "worm"],
        None,
    ]
    assert made[0]["settings"]["weave"] == 0.5
    assert labyrinth.load(index(Path("b.pdf"))[1]["design"]).body.cells == "hex"
    assert [it["message"]["text"] for it in made[4:]] == ["CAT", "NONE"]
    assert [pages[n].split(". ")[1].split()[0] for n in at[:4]] == [
        "North",
        "South",
        "East",
        "North",
    ]
    assert (255, 0, 0) in colours("b.pdf", at[2]) - colours("b.pdf", at[1])
    assert (0, 0, 255) in colours("b.pdf", at[1])
    assert {(0, 255, 0), (255, 0, 255)} <= colours("b.pdf", at[4])


def test_a_description_overrides_the_lists_of_its_preset(cli):
    cli(describe('preset = "kids"\ncount = 2\nicons = "cow,carrot"\nkind = "maze"'))
    assert [it["icons"]["figures"] for it in designs()] == [["cow", "carrot"]] * 2


def test_a_preset_for_sheets_does_not_size_a_book(cli):
    for name, preset in (("a", "page"), ("b", "home-a4")):
        cli(f"book --preset {preset} --count 1 --difficulty child --seed 1 -o {name}.pdf")
    assert designs("a.pdf") == designs("b.pdf")


def test_pages_come_in_order_with_puzzles_and_openers_on_fronts(cli):
    own_pdf("mine.pdf", (612, 792), "MINE1", "MINE2")
    own_pdf("last.pdf", (612, 792), "LAST")
    toml = """
        preset = "kdp"
        subtitle = "Ages 4 & up"
        copyright = ["© Someone", "All rights reserved."]
        belongs-to = true
        blank-backs = true
        back-pages = "last.pdf"
        kind = "maze"
        difficulty = "child"
        seed = "1"
        [[section]]
        title = "Farm"
        intro = "Mind the cows."
        count = 2
        [[section]]
        pages = "mine.pdf"
        """
    said = cli(describe(toml))["notes"]
    wanted = ["Ages 4 & up", "© Someone All", "belongs to", "How to play", "Mind the cows.", "^$"]
    wanted += ["1. Farm.*on page 13", "^$", "2. Farm", "^$", "MINE1", "MINE2", "page 7", "LAST"]
    for pattern, text in zip(wanted, texts("b.pdf"), strict=False):
        assert re.search(pattern, text)
    reader = pypdf.PdfReader("b.pdf")
    assert len(reader.pages) == 24
    assert not reader.metadata
    assert not any("/Annots" in page for page in reader.pages)
    assert any("does not embed the font Helvetica" in line for line in said)
    before = snapshot(Path())
    cli(describe(toml))
    assert snapshot(Path()) == before


def test_the_kids_preset_has_large_type_thick_lines_and_no_codes(cli):
    assert cli(describe("preset = 'kids'\nseed = 1"))["pages"] >= 24
    rows, pages, reader = index(Path("b.pdf")), texts("b.pdf"), pypdf.PdfReader("b.pdf")
    assert len({it["icons"]["figures"][-1] for it in designs()}) >= 15
    assert not re.search(r"\w{4}-\w{4}|\b[rc]0\b", " ".join(pages))
    for row in rows[::4]:
        found = assert_printable(reader.pages[int(row["page"]) - 1])
        assert min(found.type_sizes) >= 11
        assert max(found.line_widths) >= 3


@pytest.mark.parametrize(
    ("flags", "page"),
    [("--count 2", 0.002252), ("--count 2 --colour", 0.002347), ("--count 100 --cream", 0.0025)],
)
def test_a_cover_has_kdps_measures(cli, flags, page):
    line = (
        f"book --preset kdp-6x9 {SMALL} --size 5x5 --title Knots --author Someone --cover {flags}"
    )
    spine = page * cli(f"{line} -o b.pdf")["pages"]
    with pdfplumber.open("b.cover.pdf") as pdf:
        (sheet,) = pdf.pages
        assert (sheet.width, sheet.height) == pytest.approx((72 * (12.25 + spine), 72 * 9.25))
        letters = [
            (it["upright"], *(it[k] / 72 for k in ("x0", "x1", "top", "bottom")))
            for it in sheet.chars
        ]
    for upright, left, right, top, bottom in letters:
        spans = [(0.375, 5.875), (6.375 + spine, 11.875 + spine)]
        spans = spans if upright else [(6.125 + 0.05, 6.125 + spine - 0.05)]
        assert any(low <= left and right <= high for low, high in spans)
        assert 0.375 <= top < bottom <= 8.875
    assert any(not upright for upright, *_ in letters) == (spine > 0.2)
    pixels = oracles.raster("b.cover.pdf", 0, 40 / 25.4)
    assert pixels[308:354, 156:234].min() == 255  # for the barcode
    assert max(pixels[0].max(), pixels[:-1, 0].max()) < 200  # The ground bleeds.
    cli(f"book {SMALL} --count 1 -o b.pdf --force")
    assert not Path("b.cover.pdf").exists()


def test_a_photo_on_a_cover_is_converted_for_the_press(cli):
    Image.new("RGB", (300, 400), (255, 0, 0)).save("red.png")
    said = " ".join(
        cli(f"book {SMALL} --count 1 --cover --cover-picture red.png --pdfx -o b.pdf")["notes"]
    )
    assert "red.png is converted to CMYK" in said
    assert "printers want 300" in said
    reader = pypdf.PdfReader("b.cover.pdf")
    (photo,) = reader.pages[0]["/Resources"]["/XObject"].values()
    assert photo.get_object()["/ColorSpace"] == "/DeviceCMYK"
    assert not demands(reader.pages[0]).operators & {"rg", "RG"}
    assert all(
        "/GTS_PDFXVersion" in pypdf.PdfReader(it).metadata for it in ("b.pdf", "b.cover.pdf")
    )
    shown = pypdfium2.PdfDocument("b.cover.pdf")[0].render().to_pil()
    red, green, blue = shown.getpixel((0.75 * shown.width, 0.7 * shown.height))[:3]
    assert red > 200 > 60 > max(green, blue)


def test_one_press_ink_prints_the_whole_book(cli, program):
    cli("book --count 2 --difficulty child --ink 'cmyk(100,0,0,0)' --pdfx -o b.pdf")
    line = [program("gs"), "-q", "-o", "-", "-sDEVICE=inkcov", "-r40", "b.pdf"]
    rows = subprocess.run(line, capture_output=True, text=True, check=True).stdout.splitlines()
    inked = np.array([row.split()[:4] for row in rows], float)
    assert inked[:, 0].all()
    assert not inked[:, 1:].any()


def test_answers_are_grey_unless_colour_is_asked_for(cli):
    for flag, operators in (("", set()), ("--colour", {"RG"})):
        cli(f"book {SMALL} --count 1 {flag} -o b.pdf")
        assert demands(pypdf.PdfReader("b.pdf").pages[3]).operators & {"RG"} == operators


def test_no_english_is_left_in_a_book(cli):
    flags = "--count 3 --openers --belongs-to --cover --difficulty child"
    words = {}
    for code in ("en", "es", "ar", "hi"):
        cli(f"book --preset kids {flags} --language {code} --seed 1 -o b.pdf")
        cli(f"book {flags} --language {code} --seed 1 -o c.pdf")
        printed = " ".join(" ".join(texts(it)) for it in ("b.pdf", "b.cover.pdf", "c.pdf"))
        words[code] = set(re.findall("[A-Za-z][a-z]{3,}", printed))
    assert not words.pop("en") & set().union(*words.values())


def test_an_arabic_book_is_bound_on_the_right(cli):
    cli(f"book --preset kdp {SMALL} --count 2 --per-page 4 --language ar --cover -o b.pdf")
    first, second = (float(row["left_mm"]) for row in index(Path("b.pdf")))
    assert first > second
    inked = np.flatnonzero((oracles.raster("b.pdf", 4, 2) < 255).any(axis=0))
    assert inked[0] < 2 * 215.9 - inked[-1] - 2
    assert oracles.raster("b.cover.pdf", 0, 40 / 25.4)[388:434, 358:434].min() == 255


def test_one_look_reaches_the_rules_and_the_answers(cli):
    font = Path(reportlab.__file__).parent / "fonts/Vera.ttf"
    cli(f"book --count 1 --difficulty child --font {font} --style ribbon -o b.pdf")
    with pdfplumber.open("b.pdf") as pdf:
        assert all("Vera" in char["fontname"] for page in pdf.pages for char in page.chars)
    for page in (1, 3):  # A ribbon's edges are the finest black lines.
        assert min(demands(pypdf.PdfReader("b.pdf").pages[page]).line_widths) < 2


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_each_puzzle_and_answer_gets_a_file_and_old_ones_go(cli, suffix):
    for count in (3, 2):
        cli(f"book {SMALL} --count {count} --pictures {suffix} -o b.pdf --force")
        Path("b.pictures/mine.txt").touch()
    stems = [f"0{row['puzzle']}-{row['id']}" for row in index(Path("b.pdf"))]
    wanted = {f"{stem}{key}.{suffix}" for stem in stems for key in ("", ".key")}
    assert {path.name for path in Path("b.pictures").iterdir()} == wanted | {"mine.txt"}
    if suffix == "png":
        puzzle, key = (
            np.asarray(Image.open(f"b.pictures/{stems[0]}{it}.png").convert("L"))
            for it in ("", ".key")
        )
        assert np.mean(key[puzzle == 0] < 200) > 0.99
        assert np.mean(key < 200) > 1.2 * np.mean(puzzle < 200)


def test_a_bare_book_has_answers_that_lie_over_its_puzzles(cli):
    assert cli(f"book {SMALL} --count 2 --bare -o b.pdf")["pages"] == 4
    assert {*texts("b.pdf")} <= {"Start Finish", "Finish Start"}
    assert np.mean(oracles.raster("b.pdf", 2)[oracles.raster("b.pdf", 0) == 0] < 200) > 0.99


def test_one_pack_prints_on_letter_and_a4(cli):
    line = "book --count 3 --difficulty easy-hard --seed 1"
    cli(f"{line} -o a.pdf")
    cli(f"{line} --preset home-letter --grids-for a4 -o b.pdf")
    assert [it["tiles"] for it in designs("a.pdf")] == [it["tiles"] for it in designs("b.pdf")]
    assert oracles.page_size_mm("b.pdf") == pytest.approx((215.9, 279.4))


def test_a_class_of_mazes_has_routes_of_one_length_and_a_key_of_one_page(cli):
    cli("book --class-set --count 28 --kind maze --difficulty easy --seed 1 -o b.pdf")
    moves = [len(labyrinth.solve(row["design"]).answer) for row in index(Path("b.pdf"))]
    assert max(abs(count / statistics.median(moves) - 1) for count in moves) <= 0.15
    (key,) = pypdf.PdfReader("b.key.pdf").pages
    assert_printable(key)
    assert oracles.overlapping(oracles.text_boxes("b.key.pdf"), slack=1) == 0


def test_later_mazes_turn_from_the_goal_and_no_ends_are_close(cli):
    cli("book --kind maze --count 16 --difficulty child-easy --seed 1 -o b.pdf")
    detours = []
    for row in index(Path("b.pdf")):
        maze = labyrinth.load(row["design"])
        route = labyrinth.solve(maze).route
        apart = np.abs(route[-1] - route[0]).sum()
        assert apart >= min(maze.size) / 2
        detours.append(len(route) - 1 - apart)
    assert min(detours[-4:]) >= 8
    assert sum(detours[8:]) > 1.5 * sum(detours[:8])


def test_an_expert_answer_is_drawn_over_its_pairs(cli):
    cli("book --preset kdp --count 1 --difficulty expert -o b.pdf")
    assert oracles.trace(designs()[0])[0] in texts("b.pdf")[3]
    assert_printable(pypdf.PdfReader("b.pdf").pages[3])
    assert np.mean(oracles.raster("b.pdf", 3, 2) < 255) > 0.15


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--paper a6", "least trim is 4x6in"),
        ("--count 520", "limit at this trim is 590"),
        ("--paper 6x9in --count 360 --blank-backs --cream", "limit at this trim is 776"),
        ("--colour --cream", "white paper only"),
        ("--ink navy --cream", "white paper only"),
    ],
)
def test_what_kdp_would_refuse_is_refused_before_the_work(cli, monkeypatch, flags, cause):
    monkeypatch.delattr("labyrinth.jobs.book.puzzles.make_all")
    assert cause in cli.refuses(f"book --preset kdp {SMALL} {flags} -o b.pdf")


@pytest.mark.parametrize(
    ("trim", "limits"),
    [
        ("6x9in", (828, 776, 828)),
        ("8.25x8.25in", (800, 750, 800)),
        ("a4", (780, 730, 590)),
        ("8.5x11in", (590, 550, 590)),
    ],
)
def test_kdps_most_pages_on_white_on_cream_and_in_colour(trim, limits):
    kdp = PRINTERS["kdp"]
    for stock, most in zip((ON_WHITE, ON_CREAM, IN_COLOUR), limits, strict=True):
        kdp.check_pages(most, paper(trim), stock)
        with pytest.raises(labyrinth.LabyrinthError, match=f"is {most}"):
            kdp.check_pages(most + 2, paper(trim), stock)


@pytest.mark.parametrize("ground", ["cmyk(100,40,0,20)", "spot(Sea, 100,40,0,20)"])
def test_a_press_ink_on_a_cover_stays_as_given_with_no_rgb(cli, ground):
    cli(f"book {SMALL} --count 2 --cover --cover-colour '{ground}' -o b.pdf")
    (page,) = pypdf.PdfReader("b.cover.pdf").pages
    assert not demands(page).operators & {"rg", "RG"}
    assert (
        b" cs 1 scn" if "spot" in ground else b"1 0.4 0 0.2 k"
    ) in page.get_contents().get_data()


@pytest.mark.parametrize("flags", ["", "--pdfx"])
def test_a_cmyk_photo_reaches_the_plates_as_given(cli, program, flags):
    Image.new("CMYK", (60, 80), (153, 102, 102, 255)).save("rich.jpg")
    line = f"book {SMALL} --count 1 --cover --cover-picture rich.jpg {flags} -o b.pdf"
    assert "converted" not in " ".join(cli(line)["notes"])
    assert not demands(pypdf.PdfReader("b.cover.pdf").pages[0]).operators & {"rg", "RG"}
    arguments = ["-q", "-r10", "-sDEVICE=tiff32nc", "-o", "plates.tif", "b.cover.pdf"]
    subprocess.run([program("gs"), *arguments], check=True)
    plates = Image.open("plates.tif")
    inks = plates.getpixel((0.75 * plates.width, 0.7 * plates.height))
    assert inks == pytest.approx((153, 102, 102, 255), abs=2)


@pytest.mark.parametrize("flags", [SMALL, "--difficulty child --message HI", f"{SMALL} --size 2x2"])
def test_the_cover_solves_none_of_the_books_puzzles(cli, monkeypatch, flags):
    solved, begun = [], cover._begun
    monkeypatch.setattr(cover, "_begun", lambda *its: solved.append(its[0]) or begun(*its))
    cli(f"book --count 1 {flags} --answers separate --cover -o b.pdf")
    (shown,) = solved
    assert shown.id not in {row["id"] for row in index(Path("b.pdf"))}
    assert "message" not in shown.solve().findings


def declared_pdfx(name, draw=None, condition="CGATS TR 001"):
    """An A4 page that claims to be PDF/X-1a, whatever `draw` puts in a form on it."""
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    canvas = Canvas(name, (595, 842), initialFontName="Vera")
    canvas.beginForm("logo")
    if draw:
        draw(canvas)
    canvas.endForm()
    canvas.doForm("logo")
    canvas.save()
    writer = pypdf.PdfWriter(clone_from=name)
    # reportlab shares one list of fonts, and only the form is to have it.
    del writer.pages[0]["/Resources"]["/Font"]
    writer.add_metadata({"/GTS_PDFXVersion": "PDF/X-1:2001"})
    intent = {NameObject("/OutputConditionIdentifier"): TextStringObject(condition)}
    writer.root_object[NameObject("/OutputIntents")] = ArrayObject([DictionaryObject(intent)])
    writer.write(name)


def in_helvetica(canvas):
    canvas.setFont("Helvetica", 9)
    canvas.drawString(9, 9, "x")


def with_a_veil(canvas):
    canvas.drawImage(ImageReader(Image.new("LA", (2, 2), (0, 128))), 0, 0, mask="auto")


@pytest.mark.parametrize(
    ("made", "fault"),
    [
        ({"draw": in_helvetica}, "does not embed the font Helvetica"),
        ({"draw": with_a_veil}, "uses transparency"),
        ({"condition": "FOGRA39"}, "output intent FOGRA39"),
    ],
)
def test_what_a_press_would_refuse_in_inserted_pages_is_named(cli, made, fault):
    declared_pdfx("mine.pdf", **made)
    line = f"book {SMALL} --count 1 --front-pages mine.pdf -o b.pdf"
    assert fault in cli.refuses(f"{line} --pdfx")
    assert fault in " ".join(cli(line)["notes"])


def test_inserted_pages_that_are_truly_pdfx_are_bound(cli):
    line = f"book {SMALL} --count 1 --front-pages mine.pdf --pdfx -o b.pdf"
    declared_pdfx("mine.pdf", lambda canvas: canvas.setFillColorRGB(1, 0, 0))
    assert "uses RGB" in cli.refuses(line)
    declared_pdfx("mine.pdf", lambda canvas: canvas.setFillColorCMYK(1, 0, 0, 0))
    assert "mine.pdf" not in " ".join(cli(line)["notes"])


def test_settings_with_too_few_puzzles_are_refused(cli):
    assert "different puzzles" in cli.refuses(f"book {SMALL} --size 2x1 --count 9 -o b.pdf")


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('language = "sp"', "es"),
        ('words = {"How to pley" = "x"}', "How to play"),
        ('icons = ["dog,bone", "cat,fsh"]', "Did you mean 'fish'"),
        ('front-pages = "letter.pdf"', "is 216x279mm, and the book's pages are 210x297mm"),
        ('front-pages = "b.toml"', "not a PDF"),
        ('front-pages = "a4.pdf"\npdfx = true', "not PDF/X-1a"),
        ('cover = true\ncover-picture = "b.toml"', "not a picture"),
        (f"cover = true\nblurb = {['a'] * 60}", "--blurb does not fit"),
        ('book = "x"', "[book]"),
        ('title = ["a", "b"]', "one title"),
        ("[[section]]\nweave = 0.5", "none of its puzzles take"),
        ('[[section]]\npaper = "a5"', "the whole book"),
        ('[[section]]\nstyle = ["line", "ribon"]', "Did you mean 'ribbon'"),
        ('[[section]]\npages = "a4.pdf"', "no puzzles"),
        ('[[section]]\npages = "a4.pdf"\ncount = 2', "no other key"),
    ],
)
def test_bad_descriptions_are_refused_before_any_puzzle_is_made(cli, monkeypatch, toml, cause):
    monkeypatch.delattr("labyrinth.jobs.book.puzzles.make_all")
    own_pdf("letter.pdf", (612, 792), "x")
    own_pdf("a4.pdf", (595, 842), "x")
    assert cause in cli.refuses(describe(f"count = 2\n{toml}"))


@pytest.mark.parametrize("flag", ["--weave 0.3", "--style ribbon", "--message HI", "--class-set"])
def test_the_kids_preset_gives_way_to_a_flag(cli, flag):
    cli(f"book --preset kids --count 4 --printer home --seed 1 {flag} -o b.pdf")
    made = [labyrinth.load(row["design"]) for row in index(Path("b.pdf"))]
    assert len(made) == 4
    assert labyrinth.check(made[2], "hi") == ("message" in flag)
    assert (made[1].body.outline is None) == ("weave" in flag or "ribbon" in flag)


def test_a_long_word_of_a_title_is_never_cut(cli):
    title = "Лабиринтоведение"
    cli(f"book {SMALL} --count 1 --paper a5 --large-print --title {title} --cover -o b.pdf")
    assert title in texts("b.pdf")[0]
    assert texts("b.cover.pdf")[0].count(title) == 2


def test_a_thin_spine_is_lettered_in_capitals(cli):
    flags = "--count 40 --blank-backs --size 4x4 --title Knots --cover"
    assert 88 <= cli(f"book --preset kdp-6x9 {SMALL} {flags} -o b.pdf")["pages"] < 100
    with pdfplumber.open("b.cover.pdf") as pdf:
        assert "".join(it["text"] for it in pdf.pages[0].chars if not it["upright"]) == "KNOTS"


def test_the_rules_of_a_book_of_messages_speak_of_letters(cli):
    cli("book --count 1 --difficulty child --message HI --seed 1 -o b.pdf")
    assert "spell" in texts("b.pdf")[1]
    assert "two numbers" not in texts("b.pdf")[1]
