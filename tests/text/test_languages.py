import re
from itertools import cycle
from pathlib import Path
from string import Formatter

import pdfplumber
import pypdfium2
import pytest
from lxml import etree

from labyrinth.hunt.wording import spoken
from labyrinth.layout.common import typeset
from labyrinth.model.document import Text
from labyrinth.text import fonts
from labyrinth.text.words import say_count, speaking
from tests import browsing, messages, oracles


def fields(message):
    """A plural form may spell its number out."""
    parts = Formatter().parse(message)
    return {(name, form) for _, name, form, _ in parts if name not in (None, "count")}


def latin_words(text):
    """IDs, routes and standards, which are in capitals, are no language's; nor is a hash."""
    text = re.sub(r"\{.*?\}|(?:[0-9a-f]\s*){64}|key\.txt", " ", text)
    return {word.lower() for word in re.findall("[A-Za-zÀ-ÿ]{2,}", text) if not word.isupper()}


def english_in(text, code):
    """Spanish may have its catalogue's words. Arabic and Hindi may have no Latin word at all."""
    said = messages.translations(code).values() if code == "es" else ()
    return latin_words(text) - latin_words(" ".join(" ".join(messages.forms_of(s)) for s in said))


def test_every_catalogue_has_every_printed_message():
    """`python -m tests.messages` lists what is to be translated."""
    assert messages.missing(messages.printed()) == {}


@pytest.mark.parametrize("code", messages.TRANSLATED)
def test_a_catalogue_is_sound(code):
    for message, said in messages.translations(code).items():
        english = messages.forms_of(message)[-1]
        for form in messages.forms_of(said):
            assert fields(form) == fields(english), english
            assert form != english or len(latin_words(english)) < 2
            assert code == "ja" or fonts.regular().can_set(form.strip("✓✗")), form
            assert code not in ("ar", "hi") or not latin_words(form), form


PRINTED = [
    "generate --size 12x12 --paths 3 --preset hunt",
    "generate --size 4x4 --paths 1",
    "generate --size 5x5 --message 12",
    "generate --size 8x8 --icons bone,dog,cat",
    "maze --size 8x8 --weave 0.5 --braid 0.5",
    "maze --size 4x4 --width 40cm --panels a4",
    "maze --size 4x4 --width 6m",
    "maze --cells polar --rings 3",
    "maze --preset corn --size 8x8 --origin 41,-93 --checkpoints 2 --exit-within 25m",
    "generate --preset field --size 5x5 --paths 2",
    "walk --pattern classical",
    "walk --pattern chartres --preset lawn",
    "book --count 3 --difficulty child",
    "book --preset kids --count 4 --cover",
    "book --count 2 --class-set --kind maze --difficulty child",
]


@pytest.mark.parametrize(
    ("command", "code"), [*zip(PRINTED, cycle(["ar", "hi"])), *zip(PRINTED[::4], cycle(["es"]))]
)
def test_no_english_is_left_on_paper(cli, command, code):
    cli(f"{command} --language {code} --seed 1 -o x.pdf")
    documents = map(pypdfium2.PdfDocument, Path().glob("*.pdf"))
    text = " ".join(page.get_textpage().get_text_range() for pages in documents for page in pages)
    assert re.search({"es": "[a-z]", "ar": "[ا-ي]", "hi": "[क-ह]"}[code], text)
    assert english_in(text, code) == set()
    assert not re.search(r"\br\d", text)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("maze --size 3x3", "es"),
        ("generate --size 12x12 --paths 3", "ar"),
        ("maze --size 3x3", "hi"),
    ],
)
def test_no_english_is_left_on_the_solvers_page(cli, browser, command, code):
    made = cli(f"{command} --language {code} --seed 1 -o x.html")
    with browsing.tabs(browser) as tab:
        page, shown = tab("x.html"), ""
        for typed in ("0-1 1-9", made["answer"]):
            page.fill("#answer", typed)
            page.click("#check")
            page.wait_for_selector("#verdict:is(.fault, .right)")
            shown += page.evaluate(
                """[...document.querySelectorAll("title, body :not(script, style, noscript)")]
                .flatMap((it) => [it.title, it.ariaLabel, it.placeholder, ...[...it.childNodes]
                .map((node) => node.data)]).join(" ")"""
            )
        page.wait_for_selector("#verdict.right")
        assert english_in(shown, code) == set()
        assert page.get_attribute("html", "lang") == code
        panel, board = (page.locator(it).bounding_box()["x"] for it in (".panel", "#board"))
        assert (panel < board) == (code == "ar")


def test_hints_and_locked_pages_take_the_language_too(cli):
    cli("generate --size 4x4 --paths 3 -o x.json")
    cli("solve x.json --path 0 --language es -o hint.pdf")
    assert "Pista: Laberinto" in oracles.pdf_text("hint.pdf")
    cli("lock --text 1 --design x.json --language es -o x.html")
    assert "<title>Laberinto de espaguetis" in Path("x.html").read_text("utf-8")


def test_without_its_labels_a_maze_does_not_speak_of_them(cli):
    cli("maze --size 3x3 --words 'Start=;Finish=' --omit id -o x.pdf")
    assert oracles.pdf_text("x.pdf") == "Maze"


def test_numbered_labels_can_be_renamed(cli):
    cli("generate --size 6x6 --paths 1 --words '0=Anna; 1=Ben{{B}}' -o x.pdf")
    text = oracles.pdf_text("x.pdf")
    assert "Follow it from Anna to Ben{B}." in text
    assert (text.count("Anna"), text.count("Ben{B}")) == (2, 2)
    assert "Anna" in oracles.pdf_text("x.key.pdf")
    cli("render x.json --words '0=Di;1=Cy' -o y.pdf")
    assert oracles.pdf_text("y.pdf").count("Cy") == 2


def test_a_books_answers_use_the_renamed_labels(cli):
    cli("book --count 1 --difficulty child --words 0=Anna -o b.pdf")
    assert "Anna-" in oracles.pdf_text("b.pdf", 3)


@pytest.mark.parametrize("command", ["maze --size 3x3", "book --count 1 --difficulty child"])
def test_a_title_breaks_where_it_is_told_to(cli, command):
    cli(rf"{command} --title 'Anna\n12 June' -o x.pdf")
    with pdfplumber.open("x.pdf") as pdf:
        found = {word["text"]: word for word in reversed(pdf.pages[0].extract_words())}
        assert pdf.metadata["Title"] == "Anna 12 June"
    assert found["Anna"]["bottom"] < found["June"]["top"] == found["12"]["top"]


def test_a_real_newline_breaks_a_paragraph_and_is_a_space_in_a_single_line():
    assert typeset.wrap("Anna\r\n12 June", fonts.bold(), 5, 999) == ["Anna", "12 June"]
    assert Text("Anna\n12 June", 0, 0, 5, fonts.bold()).text == "Anna 12 June"


def test_counted_messages_take_the_languages_forms():
    with speaking("ru"):
        forms = [say_count("{count} step.", "{count} steps.", count) for count in (21, 3, 11)]
        assert forms == ["21 шаг.", "3 шага.", "11 шагов."]
        assert spoken()["steps"]["few"] == "{count} шага."


def test_an_arabic_sheet_is_laid_out_from_the_right_round_the_same_puzzle(cli):
    def places(code):
        made = cli(f"generate --size 6x6 --paths 2 --seed 1 --title T --language {code} -o x.svg")
        texts = etree.parse("x.svg").xpath("//*[local-name()='text']")
        named = {"id" if made["id"] in it.text else it.text: float(it.get("x")) for it in texts}
        return named["T"], named["id"], named["0"]

    title, id, label = places("en")
    assert places("ar") == pytest.approx((210 - title, 210 - id, label))


def test_a_preset_replaces_and_removes_words(cli):
    Path("own.toml").write_text(
        """preset = "page"
        language = "es"
        [words]
        start = "Ratón {{1}}"
        Meta = "Queso"
        "Puzzle {id}" = ""
        Maze = false
        "Check answer" = "<b>¿Ya?"
        """,
        "utf-8",
    )
    cli("maze --size 3x3 --preset own.toml -o x.pdf")
    lines = set(oracles.pdf_text("x.pdf").splitlines())
    assert lines == {"Encuentra el camino de Ratón {1} a Queso.", "Ratón {1}", "Queso"}
    cli("render x.json --preset own.toml -o x.html")
    assert etree.parse("x.html", etree.HTMLParser()).xpath("//*[@id='check']")[0].text == "<b>¿Ya?"


@pytest.mark.parametrize("name", ["pt", "pt-BR", "pt_PT.UTF-8", "Português"])
def test_a_language_has_many_names_and_the_terminal_stays_english(cli, name):
    status, out, _ = cli.run(f"maze --size 3x3 --language {name} -o x.pdf")
    assert (status, "Print at 100%" in out) == (0, True)
    assert "Labirinto" in oracles.pdf_text("x.pdf")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--language spansh", "Did you mean 'es'"),
        ("--language klingon", "Choose from en, es, fr"),
        ("--words Strat=Go", "Did you mean 'Start'?"),
        ("--words 'Find the way from Start to Finish.=Go'", "from {start} to {finish}"),
        ("--words 'Puzzle {id}=No. {number}'", "has {id}"),
        ("--words 'Start={'", "write two"),
        ("--words Start", "Start=Go"),
        ("--words 'Start=Tom; Jerry'", "a semicolon ends each replacement, and 'Jerry'"),
        ("--words Start=迷", "U+8FF7"),
    ],
)
def test_unknown_languages_and_words_are_refused(cli, flags, cause):
    assert cause in cli.refuses(f"maze --size 3x3 {flags} -o x.pdf")
