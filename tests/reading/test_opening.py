"""Opening pictures, PDF and SVG."""

import base64
import io

import numpy as np
import pypdf
import pytest
import resvg_py
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from labyrinth import LabyrinthError
from labyrinth.base.pictures import open_picture

LEFT_HALF = '<rect width="10" height="10"/>'


def svg(body, before="", size='viewBox="0 0 20 10"'):
    return f'{before}<svg xmlns="http://www.w3.org/2000/svg" {size}>{body}</svg>'


def embedded(data):
    link = f"data:image/png;base64,{base64.b64encode(data).decode()}"
    return svg(f'<image width="10" height="10" href="{link}"/>')


def black_png():
    file = io.BytesIO()
    Image.new("L", (4, 4)).save(file, "PNG")
    return file.getvalue()


def pdf(path, size=(200, 100), **options):
    canvas = Canvas(str(path), size, **options)
    for left in (0, 100):
        canvas.rect(left, 0, 100, 100, stroke=0, fill=1)
        canvas.showPage()
    canvas.save()
    return path


def dark_halves(picture):
    red, _, _, alpha = np.asarray(picture).T
    return [round(half.mean(), 1) for half in np.array_split((red < 128) & (alpha > 128), 2)]


@pytest.mark.parametrize(
    "text",
    [
        svg(LEFT_HALF),
        svg(LEFT_HALF, "\ufeff"),
        svg(LEFT_HALF, '\n<?xml version="1.0"?>'),
        svg(LEFT_HALF, size='width="200mm" height="100mm" viewBox="0 0 20 10"'),
        svg('<rect width="&w;" height="10"/>', '<!DOCTYPE svg [<!ENTITY w "10">]>'),
        svg(f'<a href="about.html">{LEFT_HALF}</a>'),
        svg(f'<defs><g id="a">{LEFT_HALF}</g></defs><use href="#a"/>'),
        f'<svg width="20" height="10">{LEFT_HALF}</svg>',
        embedded(black_png()),
    ],
)
def test_an_svg_is_drawn_in_proportion(tmp_path, text):
    (tmp_path / "a.svg").write_text(text, "utf-8")
    picture = open_picture(tmp_path / "a.svg", side=200)
    assert (picture.size, dark_halves(picture)) == ((200, 100), [1, 0])


@pytest.mark.parametrize("font", ["", "No Such Font", "Arial, sans-serif", "serif", "monospace"])
def test_text_in_an_svg_is_drawn_on_a_machine_without_fonts(tmp_path, monkeypatch, font):
    draw = resvg_py.svg_to_bytes
    monkeypatch.setattr(
        resvg_py,
        "svg_to_bytes",
        lambda markup, **options: draw(markup, **options | {"skip_system_fonts": True}),
    )
    family = f'font-family="{font}"' if font else ""
    (tmp_path / "a.svg").write_text(svg(f'<text y="9" font-size="10" {family}>H</text>'))
    ink = np.asarray(open_picture(tmp_path / "a.svg", side=200))[..., 3] > 128
    assert ink[:, :100].mean() > 0.1
    assert not ink[:, 100:].any()


NESTED = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
COPIES = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (svg('<image href="other.png"/>'), "another file"),
        (svg('<image xmlns:x="http://www.w3.org/1999/xlink" x:href="other.png"/>'), "another file"),
        (svg('<filter id="f"><feImage href="other.png"/></filter>'), "another file"),
        (svg('<use href="other.svg#a"/>'), "another file"),
        (svg('<rect fill="url(other.svg#a)"/>'), "another file"),
        (svg('<style>@import "other.css";</style>'), "another file"),
        (svg("", '<?xml-stylesheet href="other.css"?>'), "another file"),
        (svg("&a;", '<!DOCTYPE svg [<!ENTITY a SYSTEM "other.txt">]>'), "another file"),
        (embedded(svg('<image href="other.png"/>').encode()), "not a picture"),
        (svg("&e9;", f'<!DOCTYPE svg [<!ENTITY e0 "ha">{NESTED}]>'), "entities"),
        (svg(f'<g id="g0">{LEFT_HALF}</g>{COPIES}'), "limit"),
        (svg(LEFT_HALF, size='width="1e9" height="1e9"'), "limit"),
        (svg('<g id="a"><use href="#a"/></g>'), "damaged"),
        (svg("<g>" * 5000 + "</g>" * 5000), "damaged"),
        (svg(LEFT_HALF, size='width="0" height="0"'), "damaged"),
        (svg(LEFT_HALF)[:-9], "damaged"),
        ("<html/>", "damaged"),
        ("", "damaged"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_bad_svg_is_refused(tmp_path, text, cause):
    (tmp_path / "a.svg").write_text(text)
    with pytest.raises(LabyrinthError, match=cause):
        open_picture(tmp_path / "a.svg")


def test_any_page_of_a_pdf_is_drawn(tmp_path):
    path = pdf(tmp_path / "a.pdf")
    assert [dark_halves(open_picture(path, page, 200)) for page in (1, 2)] == [[1, 0], [0, 1]]
    with pytest.raises(LabyrinthError, match="has 2 pages"):
        open_picture(path, 3)


def test_a_bad_pdf_is_refused(tmp_path):
    locked = pypdf.PdfWriter(clone_from=pdf(tmp_path / "a.pdf"))
    locked.encrypt("secret")
    locked.write(tmp_path / "locked.pdf")
    (tmp_path / "cut.pdf").write_bytes((tmp_path / "a.pdf").read_bytes()[:300])
    pdf(tmp_path / "huge.pdf", (1e6, 1e6))
    for name, cause in {"locked": "encrypted", "cut": "damaged", "huge": "limit"}.items():
        with pytest.raises(LabyrinthError, match=cause):
            open_picture(tmp_path / f"{name}.pdf")


@pytest.mark.parametrize(
    ("kind", "scale"),
    [("f4", 1 / 255), ("f4", 1), ("f4", 257), ("u2", 257), (">u2", 257), ("u2", 256), ("i4", 1)],
)
def test_a_deep_tiff_is_the_same_as_a_png(tmp_path, kind, scale):
    levels = np.arange(256).reshape(16, 16)
    Image.fromarray(levels.astype("u1")).save(tmp_path / "a.png")
    Image.fromarray((levels * scale).astype(kind)).save(tmp_path / "a.tif")
    assert open_picture(tmp_path / "a.tif").tobytes() == open_picture(tmp_path / "a.png").tobytes()
