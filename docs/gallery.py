"""Make the pictures in docs/pictures again: python docs/gallery.py"""

import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps

import labyrinth
from labyrinth.cli.main import run

PICTURES = Path(__file__).parent / "pictures"
MASK = PICTURES / "heart-mask.png"
WALL = {"preset": "mural", "width": "3m", "height": "1.5m", "viewing_distance": "4m"}
FIELD = {"preset": "field", "width": "120m", "height": "80m"}


def photograph(name: str, *pages: tuple[Path, int], height: int = 900) -> None:
    """The pages side by side, each in a thin frame."""
    shots = []
    for path, index in pages:
        page = pypdfium2.PdfDocument(path)[index]
        shot = page.render(scale=2 * height / page.get_height()).to_pil().convert("RGB").reduce(2)
        shots.append(ImageOps.expand(shot, 1, "#b0b0b0"))
    row = Image.new("RGB", (sum(shot.width + 12 for shot in shots) - 12, height + 3), "white")
    for index, shot in enumerate(shots):
        row.paste(shot, (sum(earlier.width + 12 for earlier in shots[:index]), 0))
    row.quantize(128).save(PICTURES / f"{name}.png", optimize=True)


def main(folder: Path) -> None:
    def saved(name: str, design: labyrinth.Spaghetti | labyrinth.Maze, **options: object) -> Path:
        return labyrinth.save(design, folder / f"{name}.pdf", **options)[0]

    page = saved("page", labyrinth.generate(seed="gallery"))
    photograph("page", (page, 0), (page.with_suffix(".key.pdf"), 0))

    wall = labyrinth.generate(seed="gallery", paths=24, **WALL)
    colours = {"ink": "#fff4dc", "background": "#14505c", "style": "ribbon"}
    photograph("mural", (saved("wall", wall, **WALL, **colours), 0), height=700)
    panels = saved("panels", wall, **WALL, panels="a2")
    photograph("panels", (panels, 0), (panels, 2), height=600)

    field = saved("field", labyrinth.generate(seed="gallery", **FIELD), **FIELD, bearing=20)
    photograph("field", (field, 0), height=700)
    photograph("stake-out", (field, 1), height=700)

    maze = saved("maze", labyrinth.maze("22x28", seed="gallery", algorithm="wilson"))
    weave = saved("weave", labyrinth.maze("16x20", seed="gallery", weave=0.7, ends="border"))
    heart = saved("heart", labyrinth.maze("34x32", seed="gallery", mask=MASK))
    photograph("maze", (maze.with_suffix(".key.pdf"), 0), (weave, 0), (heart, 0), height=700)

    small = labyrinth.generate("12x13", paths=6, seed="gallery")
    sheets = [saved(code, small, language=code, paper="a5") for code in ("es", "ar", "hi")]
    photograph("languages", *((sheet, 0) for sheet in sheets), height=560)
    frame = {"paper": "180x120mm", "bare": True, "ink": "cmyk(0,100,60,10)"}
    card = saved("card", labyrinth.maze("17x11", seed="gallery"), **frame)
    photograph("bare", (card, 0), (card.with_suffix(".key.pdf"), 0), height=340)

    hidden = saved("hidden", labyrinth.generate(reveal="cat", seed="gallery"))
    photograph("reveal", (hidden, 0), (hidden.with_suffix(".key.pdf"), 0), height=640)
    rings = saved("rings", labyrinth.generate(cells="polar", seed="gallery"))
    comb = saved("comb", labyrinth.generate(cells="hex", rings=7, seed="gallery"), style="ribbon")
    photograph("spaghetti-lattices", (rings, 0), (comb, 0), height=700)

    book = folder / "book.pdf"
    run(["book", "--preset", "kdp", "--count", "20", "--seed", "gallery", "-o", str(book)])
    photograph("book", *((book, index) for index in (0, 1, 8, 22)), height=520)

    kids, title = folder / "kids.pdf", ["--title", "My First Maze Book"]
    run(["book", "--preset", "kids", *title, "--cover", "--seed", "demo", "-o", str(kids)])
    photograph("kids", (folder / "kids.cover.pdf", 0), (kids, 5), (kids, 7), height=420)
    photograph("icons", (kids, 4), (kids, 6), height=420)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
