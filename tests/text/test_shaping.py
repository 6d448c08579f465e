"""Shaped text in every format, against Chromium's drawing of the same words in the same font."""

import io
import subprocess
from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path

import numpy as np
import pymupdf_fonts
import pytest
from bidi import get_display
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from PIL import Image
from scipy import ndimage

from labyrinth.formats import pdf, png, svg
from labyrinth.layout.common import machine
from labyrinth.layout.common.options import InkOptions
from labyrinth.model.document import Document, Finish, Group, Sheet, Text
from labyrinth.model.silhouette import read_figure
from labyrinth.text import fonts, shaping
from tests import oracles

SIZE, SCALE = 10, 10  # millimetres, and pixels to each
ARABIC, HINDI = "المتاهة رقم 12 من 345", "भूलभुलैया क्षत्रिय कि र्क 12"
TEXTS = [ARABIC, HINDI, "مَتَاهَة (سهلة) ٣٤ لا abc 7", "מבוך 12 (קל)"]


@pytest.fixture(scope="module")
def chromium(browser):
    page = browser.new_page(viewport={"width": 1600, "height": 300})
    font = b64encode(pymupdf_fonts.myfont("figbo")).decode()
    page.set_content(
        f"<style>@font-face {{ font-family: ours; src: url(data:font/ttf;base64,{font}) }}"
        f"p {{ margin: 50px; font: {SIZE * SCALE}px/2 ours; text-rendering: geometricPrecision }}"
        "</style><p dir=auto>"
    )
    page.evaluate("document.fonts.load('9px ours').then(() => 0)")

    @cache
    def draw(text, style=""):
        markup = f"<span style='{style}'>{escape(text)}</span>"
        page.evaluate("markup => document.querySelector('p').innerHTML = markup", markup)
        return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("L")) < 128

    yield draw
    page.close()


def cropped(ink):
    return ink[ndimage.find_objects(ink.astype(int))[0]]


def strays(one, other):
    """The share of either's ink that lies more than two pixels from the other's."""
    one, other = cropped(one), cropped(other)
    shape = np.maximum(one.shape, other.shape)
    one, other = (np.pad(it, [(0, gap) for gap in shape - it.shape]) for it in (one, other))
    return max(
        np.sum(a & ~ndimage.binary_dilation(b, np.ones((5, 5)))) / a.sum()
        for a, b in ((one, other), (other, one))
    )


def document(text, **finish):
    layer = Group((Text(text, 5, 18, SIZE, fonts.bold()),), "1 text")
    return Document((Sheet(160, 30, (layer,)),), "", 25.4 * SCALE, Finish(**finish))


def drawn(document, writer, folder, program):
    source, shot = folder / "x", folder / "shot.png"
    with source.open("wb") as file:
        writer.write(document, file)
    dpi = f"{25.4 * SCALE:g}"
    if writer is pdf:
        arguments = [program("pdftoppm"), "-r", dpi, "-png", "-singlefile", source, folder / "shot"]
        subprocess.run(arguments, check=True)
    elif writer is svg:
        arguments = [program("rsvg-convert"), "-d", dpi, "-p", dpi, "-b", "white", "-o", shot]
        subprocess.run([*arguments, source], check=True)
    return np.asarray(Image.open(source if writer is png else shot).convert("L")) < 128


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize(
    ("writer", "outlined"), [(pdf, False), (pdf, True), (svg, False), (svg, True), (png, False)]
)
def test_text_looks_as_chromium_draws_it(chromium, program, tmp_path, text, writer, outlined):
    ours = drawn(document(text, outline_text=outlined), writer, tmp_path, program)
    assert strays(ours, chromium(text)) < 0.002


@given(st.text("abc אבגمتا123٣٤.,:-+%$!?\u200e"), st.text("xyz12 ."), st.sampled_from(["en", "ar"]))
def test_characters_are_ordered_as_the_untagged_text_is(start, end, language):
    text = f"{start}ש{end}"
    ordered = "".join(text[index] for index, _ in shaping._display_order(text, language))
    assert ordered == get_display(text, base_dir="R" if language == "ar" else None)


def test_the_comparison_notices_swapped_digits_and_unjoined_letters(chromium):
    assert strays(chromium(ARABIC), chromium(ARABIC.replace("12", "21"))) > 0.01
    assert strays(chromium(HINDI), chromium(HINDI.replace("क्ष", "क्\u200cष"))) > 0.01


@pytest.mark.parametrize("text", [ARABIC, HINDI])
def test_a_cutter_gets_the_same_shapes(chromium, program, tmp_path, text):
    sheet = machine.converted(document(text).sheets[0], InkOptions(outlines=True))
    contours = drawn(Document((sheet,), ""), svg, tmp_path, program)
    edges = chromium(text) ^ ndimage.binary_erosion(chromium(text))
    assert strays(contours, ndimage.binary_dilation(edges)) < 0.01


@pytest.mark.parametrize("text", ["متاهة", "क्षत्रिय"])
def test_a_figure_of_words_is_shaped(chromium, text):
    expected = cropped(chromium(text))
    ours = read_figure(f"text:{text}").dark.resize(expected.shape[::-1], Image.Resampling.BOX)
    assert strays(np.asarray(ours) > 127, expected) < 0.002


@pytest.mark.parametrize("title", ["متاهة سهلة", "भूलभुलैया क्षत्रिय", "Level(1) מבוך"])
def test_a_shaped_title_stays_text(cli, title):
    cli(f"maze --size 3x3 --title '{title}' -o x.pdf")
    assert set(title.split()) <= set(oracles.pdf_text("x.pdf").split())
    cli("render x.json -o x.svg")
    assert title in etree.parse(Path("x.svg")).xpath("//*[local-name()='text']/text()")
