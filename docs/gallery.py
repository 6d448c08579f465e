"""Make the pictures in docs/pictures again, but for the studio's: python docs/gallery.py [PART]"""

import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pypdfium2
from PIL import Image, ImageDraw, ImageOps

from labyrinth.cli.main import run

PICTURES = Path(__file__).resolve().parent / "pictures"
SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
SQUARE = "--bare --paper 150x150mm --margin 4mm"


def made(command: str, ending: str = ".pdf") -> Path:
    """The command's file, or the one beside it with another ending."""
    path = FOLDER / f"{len(list(FOLDER.iterdir()))}.pdf"
    assert run([*shlex.split(command), "--seed", "gallery", "-o", str(path)]) == 0
    return path.with_suffix(ending)


def shot(path: Path, page: int = 0, height: int = 700) -> Image.Image:
    sheet = pypdfium2.PdfDocument(path)[page]
    return sheet.render(scale=2 * height / sheet.get_height()).to_pil().convert("RGB").reduce(2)


def with_key(command: str, height: int) -> list[Image.Image]:
    path = made(command)
    return [shot(it, 0, height) for it in (path, path.with_suffix(".key.pdf"))]


def hang(name: str, *rows: list[Image.Image]) -> None:
    """Rows of pictures, each in a thin frame."""
    framed = [[ImageOps.expand(it, 1, "#b0b0b0") for it in row] for row in rows]
    width = max(sum(it.width + 12 for it in row) for row in framed) - 12
    wall = Image.new("RGB", (width, sum(row[0].height + 12 for row in framed) - 11), "white")
    for down, row in enumerate(framed):
        for across, picture in enumerate(row):
            left = sum(it.width + 12 for it in row[:across])
            wall.paste(picture, (left, sum(above[0].height + 12 for above in framed[:down])))
    wall.quantize(128).save(PICTURES / f"{name}.png", optimize=True)


def planet() -> Path:
    """A banded planet with rings, lit from the left."""
    y, x = np.mgrid[-1:1:400j, -2:2:800j]
    along, across = 0.95 * x - 0.3 * y, 0.3 * x + 0.95 * y
    depth = np.sqrt(np.maximum(0.62 - x**2 - y**2, 0))
    light = np.clip(0.2 - 0.7 * x - 0.45 * y + 0.75 * depth, 0.12, 1) * (depth > 0)
    bands = np.sin(11 * across)[..., None] > 0.2
    pixels = light[..., None] * np.where(bands, (255, 150, 110), (255, 215, 90))
    radius = np.hypot(along, 3.6 * across)
    rings = (abs(radius - 1.48) < 0.4) & ((across > 0) | (depth == 0))
    pixels[rings] = 225, 240, 255
    pixels[~rings & (depth == 0)] = 0, 12, 40
    Image.fromarray(pixels.astype(np.uint8)).save(path := FOLDER / "planet.png")
    return path


def rabbit() -> Path:
    picture = Image.new("L", (420, 540), "white")
    body, head, ears = (
        (110, 260, 360, 490),
        (50, 175, 225, 315),
        [(55, 15, 125, 225), (160, 15, 230, 225)],
    )
    for part in (body, head, *ears, (325, 385, 395, 455), (70, 440, 250, 500)):
        ImageDraw.Draw(picture).ellipse(part, "black")
    picture.save(path := FOLDER / "rabbit.png")
    return path


def example(page: str) -> str:
    """The first command on a page of the manual, less its output."""
    text = (PICTURES.parent / page).read_text("utf-8").replace("\\\n", "")
    return re.findall("^labyrinth (.*) -o ", text, re.M)[0].replace("docs/pictures", str(PICTURES))


def pens() -> None:
    plot = made(example("pens.md"))
    hang("pens", [shot(plot, 0, 700), shot(plot, 0, 2800).crop((590, 1090, 1090, 1790))])


def walls() -> None:
    wall = made(example("walls.md"))
    hang("mural", [shot(wall, 0, 420)])
    hang("plan", [shot(wall.with_suffix(".plan.pdf"), page, 560) for page in (0, 1)])
    stencils = made(f"{example('walls.md')} --outlines --panels a0")
    hang("panels", [shot(stencils.with_suffix(".plan.pdf"), 1, 560), shot(stencils, 1, 560)])
    toned = made(
        f"generate --width 4m --height 2m --pitch 30mm --tone {planet()} --ink white "
        "--background #0c1630 --palette #ffd75a,#ff966e,#f0f8ff,#4a78d0"
    )
    hang("tone", [shot(toned, 0, 520), shot(toned, 0, 1800).crop((900, 620, 1300, 1140))])


def fields() -> None:
    farm = made(
        f"maze --preset corn --boundary {PICTURES / 'hill-farm.geojson'} --gate 42,-93.6003 "
        "--gate 42,-93.5998 --exit-within 120m --checkpoints 8 --aerial tractor@18,7,56,58 "
        "--aerial 'text:HILL FARM@10,68,80,24' --title 'Hill Farm Corn Maze'"
    )
    above = Image.open(farm.with_suffix(".aerial.png")).convert("RGB")
    hang("field", [ImageOps.contain(above, (900, 600)), shot(farm.with_suffix(".map.pdf"), 0, 600)])
    hang("stake-out", [shot(farm, page, 480) for page in (8, len(pypdfium2.PdfDocument(farm)) - 1)])
    floor = made("walk --pattern chartres --preset floor-tape --width 13m --height 14m")
    hang("walk-pegs", [shot(floor, page, 640) for page in (0, 1, 3)])


def sheets() -> None:
    hang("reveal", with_key(f"generate --size 49x63 --reveal {rabbit()}", 640))
    hang("maze-reveal", with_key("maze --reveal heart", 560))
    mazes = (
        made("maze --size 22x28 --algorithm wilson", ".key.pdf"),
        made("maze --size 16x20 --weave 0.7 --ends border"),
        made(f"maze --size 34x32 --mask {PICTURES / 'heart-mask.png'}"),
    )
    hang("maze", [*map(shot, mazes)])
    outlined = ("dog", "star --cells hex", "heart --cells polar")
    hang(
        "contours", [shot(made(f"maze --contour {SQUARE} --mask {it}"), 0, 420) for it in outlined]
    )
    small = "generate --size 12x13 --paths 6 --paper a5 --language"
    hang("languages", [shot(made(f"{small} {code}"), 0, 560) for code in ("es", "ar", "hi")])
    hang(
        "bare", with_key("maze --size 17x11 --paper 180x120mm --bare --ink cmyk(0,100,60,10)", 340)
    )


def cards() -> None:
    wedding = made(
        "generate --paper 5x7in --paths 1 --mask heart --flow --words '0=Anna;1=Ben' "
        "--omit title,instructions,id --art 'text:Anna & Ben@15,9,70,9' "
        "--art 'text:12 June 2027@20,84,60,5' --ink 'spot(PANTONE 2767 C, 100,90,10,77)' "
        "--palette 'spot(PANTONE 186 C, 0,100,80,5)' --pdfx"
    )
    slot = "maze --paper 90x120mm --margin 3mm --omit id --pdfx"
    last, inset = made(f"{slot} --size 15x15", ".json"), FOLDER / "inset.pdf"
    flags = "--paper 30x30mm --bare --words Start=;Finish= --pdfx"
    assert run(["solve", str(last), *flags.split(), "-o", str(inset)]) == 0
    week = made(
        f"{slot} --title 'Weekly Maze' --art {inset}@63,72.5,33.4,25 "
        "--art 'text:Last week@63,68.5,33.4,3.5'"
    )
    hang("cards", [shot(wedding, 0, 600), shot(week, 0, 600)])


def flow() -> None:
    lines = (
        "generate --flow --title 'Tangle No. 1' --omit id --ink #14304f",
        f"generate --flow --paper a3 --plotter --line-width 0.3mm --omit blanks,id "
        f"--title 'One pen' --tone {PICTURES / 'portrait.jpg'}",
        "maze --flow --size 22x29 --omit id",
    )
    hang("flow", [shot(made(line), 0, 900) for line in lines])
    heart = (
        f"generate --mask heart --style ribbon --palette crimson --paths 6 {SQUARE} --size 22x22"
    )
    hang("flow-heart", [shot(made(f"{heart} {it}"), 0, 480) for it in ("", "--flow")])


def lattices() -> None:
    cells = ("--size 12x12", "--cells hex --rings 6", "--cells polar --rings 6")
    every = [
        *(f"maze {it}" for it in (*cells[:2], "--cells triangle --rings 6", cells[2])),
        *(
            f"generate --paths 8 {it}"
            for it in ("--size 16x16", "--cells hex --rings 4", "--cells polar --rings 5")
        ),
        *(f"walk --pattern {it}" for it in ("classical", "chartres", "random --circuits 9")),
    ]
    shots = [shot(made(f"{it} {SQUARE}"), 0, 300) for it in every]
    hang("gallery", shots[:5], shots[5:])
    woven = ("--cells polar", "--cells hex --rings 7 --style ribbon")
    hang("spaghetti-lattices", [shot(made(f"generate {it}")) for it in woven])
    patterns = ("classical", "classical --circuits 11", "chartres", "random --circuits 9")
    hang("walks", [shot(made(f"walk --pattern {it} {SQUARE}"), 0, 400) for it in patterns])


def books() -> None:
    book = made("book --preset kdp --count 20")
    hang("book", [shot(book, page, 420) for page in (0, 1, 8, 23)])
    manual = (PICTURES.parent / "books.md").read_text("utf-8")
    for name, toml in re.findall(r"cat > (\S+) <<'END'\n(.*?)END", manual, re.S):
        (FOLDER / name).write_text(toml, "utf-8")
    shutil.copy(PICTURES / "candy-frame.svg", FOLDER)
    colour, grey = (made(f"book {FOLDER}/animals.toml {flag}") for flag in ("--colour", ""))
    top = [
        shot(colour.with_suffix(".cover.pdf"), 0, 340),
        shot(colour, 4, 340),
        shot(colour, 6, 340),
    ]
    pages = (colour, 8), (colour, 12), (grey, 8), (grey, 24)
    hang("kids", top, [shot(*page, 340) for page in pages])
    pack = made(f"book {FOLDER}/christmas.toml")
    pages = (pack, 0), (pack, 3), (pack, 8), (pack.with_suffix(".key.pdf"), 0)
    hang("pack", [shot(*page, 380) for page in pages])
    animals = {"rabbit": "🐇,🥕", "horse": "🐎,🍐", "dinosaur": "🦕,🌴"}
    lines = (f"maze --difficulty child --mask {a} --icons {b}" for a, b in animals.items())
    hang("animals", [shot(made(line), 0, 400) for line in lines])


def hunts() -> None:
    """The manual's own hunt. The phone needs Chromium."""
    from playwright.sync_api import sync_playwright

    manual, out = (PICTURES.parent / "hunts.md").read_text("utf-8"), FOLDER / "library"
    (source := FOLDER / "hunt.toml").write_text(re.findall("```toml(.*?)```", manual, re.S)[0])
    assert run(["hunt", str(source), "-o", str(out)]) == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 700})
        page.goto((out / "private/organiser.html").as_uri())
        page.get_by_text("Try it").first.click()
        page.wait_for_selector("#board:not([aria-busy=true])")
        page.screenshot(path=(phone := FOLDER / "phone.png"))
    sheets = [shot(out / f"print/Owls-{part}.pdf", 0, 480) for part in ("start", 1, 2)]
    hang("hunt", [*sheets, ImageOps.contain(Image.open(phone).convert("RGB"), (480, 480))])


def python() -> None:
    hang("python", with_key("generate --size 20x26 --paths 15 --paper letter", 440))


def solving() -> None:
    """One of our own sheets, cards, askew and in shadow, as a phone would see it."""
    sheet = shot(made("maze --size 12x12 --paper 150x170mm --title Homework"), 0, 620)
    askew = ImageOps.expand(sheet, 24, "#6b4f35").rotate(4, Image.BICUBIC, fillcolor="#6b4f35")
    shade = np.linspace(0.6, 0.97, askew.width)[:, None]
    Image.fromarray((askew * shade).astype(np.uint8)).save(photo := PICTURES / "homework.jpg")
    solved = FOLDER / "solved.png"
    assert run(["solve", str(photo), "-o", str(solved)]) == 0
    hang("solved", [Image.open(it).convert("RGB") for it in (photo, solved)])


if __name__ == "__main__":
    for part in (walls, pens, fields, sheets, cards, flow, lattices, books, hunts, python, solving):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
