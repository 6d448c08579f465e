import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import labyrinth
from labyrinth.jobs.load import loads
from tests.commands import ROOT, saved
from tests.oracles import pdf_text

FINE = 10  # pixels a tile


def picture(size, draw):
    image = Image.new("L", (FINE * size[0], FINE * size[1]), 255)
    draw(ImageDraw.Draw(image))
    return image


def heart(pen):
    turn = np.linspace(0, 2 * np.pi, 200)
    down = -(np.cos(turn[:, None] * [1, 2, 3, 4]) @ [13, -5, -2, -1])
    pen.polygon(list(zip(140 + 120 * np.sin(turn) ** 3, 160 + 8.5 * down, strict=True)), 0)


def word(pen):
    pen.text((475, 165), "OPEN", 0, ImageFont.load_default(310), "mm", stroke_width=9)


def ring(pen):
    pen.ellipse((150, 30, 490, 370), outline=0, width=75)


def dark_tiles(image):
    return np.asarray(image.reduce(FINE)) < 128


def strands_of(design):
    """How many of each tile's strands the starred lines use."""
    strands = np.zeros(design.tiles.shape)
    for label in design.body.reveal:
        np.add.at(strands, tuple(design.solve().path(label).T), 1)
    return strands


def clarity(design, figure):
    strands = strands_of(design)
    return strands[figure].sum() / max(strands.sum(), 2 * figure.sum())


@pytest.mark.parametrize(("size", "draw"), [((28, 36), heart), ((95, 33), word), ((64, 40), ring)])
def test_the_figure_shows_only_when_solved(size, draw):
    image = picture(size, draw)
    figure = dark_tiles(image)
    for seed in range(3):
        design = labyrinth.generate(size, reveal=image, seed=seed)
        solution = design.solve()
        assert clarity(design, figure) >= 0.8
        for kind in (1, 2, 3):
            share = design.tiles == kind
            assert abs(share[figure].mean() - share[~figure].mean()) <= 0.08
        lengths = np.array(solution.lengths)
        others = lengths[[not {*pair} & {*design.body.reveal} for pair in solution.pairs]]
        assert len(others) == design.paths - len(design.body.reveal)
        assert lengths.max() <= 5 * lengths.mean()
        assert others.min() >= 0.75 * others.mean()
        assert solution.loops == 0


@pytest.mark.parametrize(
    "settings",
    ["--reveal cat --style ribbon", "--cells polar --mask text:HI --reveal star"],
)
def test_a_grid_that_the_product_chooses_holds_the_picture(cli, settings):
    assert cli(f"generate {settings} --seed 1 -o x.svg")["reveal"]
    assert saved("x.json")["settings"]["fair"]


def test_a_slanting_outline_leaves_no_wave():
    image = picture((50, 50), lambda pen: pen.polygon([255, 40, 465, 250, 255, 460, 45, 250], 0))
    tiles = labyrinth.generate("50x50", reveal=image, seed=1).tiles
    diagonals = (
        side.diagonal(n).tobytes() for side in (tiles, tiles[::-1]) for n in range(-49, 50)
    )
    assert not any(re.search(rb"([\x01\x02])\1{10}", line) for line in diagonals)


def test_the_sheet_says_which_lines_and_the_key_shows_them(cli, referee):
    image = picture((28, 36), heart)
    image.save("heart.png")
    made = cli("generate --size 28x36 --reveal heart.png --seed 1 -o x.png --dpi 100")
    assert referee(saved("x.json"))["sha256"] == made["sha256"]
    assert (saved("x.json")["version"], saved("x.json")["reveal"]) == (3, made["reveal"])
    Path("heart.png").unlink()
    cli("render x.json -o again.pdf")
    assert "line that has a star" in " ".join(pdf_text("again.pdf").split())
    ends = labyrinth.load("x.json").frame("line").ends
    assert [n for n, end in enumerate(ends) if end.mark == "star"] == made["reveal"]
    bold = [
        one.segments for one in labyrinth.solve("x.json").draw("line", 0.1).lines if one.width > 0.2
    ]
    col, row = np.vstack(bold)[:, :2].clip(0, (27, 35)).astype(int).T
    assert len(bold) == len(made["reveal"])
    assert dark_tiles(image)[row, col].mean() > 0.8
    key = np.asarray(Image.open("x.key.png").convert("RGB")).astype(int)
    assert np.mean(key[..., 0] > key[..., 1] + 130) > 0.05


@pytest.mark.parametrize("cells", ["hex", "polar"])
def test_other_cells_hide_a_figure_too(cells):
    image = picture((50, 50), lambda pen: pen.rectangle((130, 130, 370, 370), 0))
    design = labyrinth.generate("50x50", cells=cells, reveal=image, seed=1)
    solution, middle = design.solve(), np.divide(design.size, 2)
    inside = [
        (abs(solution.line(label) - middle) < 0.48 * middle).all(axis=1).sum()
        for label, _ in solution.pairs
    ]
    lines = np.vstack([solution.line(label) for label in design.body.reveal])
    drawn = (abs(lines - middle) < 0.48 * middle).all(axis=1)
    assert min(drawn.mean(), drawn.sum() / sum(inside)) >= 0.75
    assert solution.loops == 0


@pytest.mark.parametrize(
    "settings",
    [
        "--mask circle",
        "--width 3m --height 3m --opening 0.3m 0m 0.9m 0.5m",
        "--overpass 0",
        "--loops erase",
        "--message LOVE",
    ],
)
def test_it_goes_with_other_options_and_a_lock(cli, referee, settings, quick_locks):
    image = picture((36, 36), lambda pen: pen.ellipse((80, 80, 280, 280), 0))
    image.save("disc.png")
    made = cli(f"generate --size 36x36 --reveal disc.png {settings} --seed 1 -o x.json")
    assert referee(saved("x.json"))["sha256"] == made["sha256"]
    assert clarity(labyrinth.load("x.json"), dark_tiles(image)) >= 0.8
    cli("lock --text prize --design x.json -o x.html --force")
    assert cli("unlock x.html --answer x.key.txt")["correct"]


def test_a_chosen_answer_is_kept(cli):
    image = picture((64, 40), ring)
    image.save("ring.png")
    drawn = cli(
        "generate --preset hunt --paths 12 --reveal ring.png --size 64x40 --seed 1 -o a.pdf"
    )
    assert saved("a.json")["settings"]["fair"]
    built = cli("generate --matching a.key.txt --reveal ring.png --size 64x40 --seed 2 -o b.json")
    assert built["answer"] == drawn["answer"]
    for name in ("a.json", "b.json"):
        assert clarity(labyrinth.load(name), dark_tiles(image)) >= 0.75


def test_an_answer_that_would_spoil_the_picture_is_refused(cli, monkeypatch):
    monkeypatch.setattr("labyrinth.kinds.spaghetti.reveal._MOST_ATTEMPTS", 2)
    Path("far.txt").write_text(" ".join(f"{n}-{n + 20}" for n in range(20)))
    line = "generate --matching far.txt --reveal heart --seed 1 -o x.json"
    remedy = re.search(r"Try (--size \w+)", cli.refuses(f"{line} --size 24x24"))[1]
    assert cli(f"{line} {remedy}")["reveal"]


def test_a_fine_figure_gets_a_larger_grid_or_names_one(cli):
    line = "generate --reveal text:HI --seed 1 -o x.json --force"
    remedy = re.search(r"(--size \w+) would do", cli.refuses(f"{line} --size 12x12"))[1]
    assert cli(f"{line} {remedy}")["reveal"]
    assert cli(line)["cols"] > 28


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("--reveal white.png", "white.png"),
        ("--reveal black.png", "blank"),
        ("--reveal nothing", "--reveal"),
        ("--reveal heart --paths 1", "Use --paths 2"),
        ("--reveal heart --size 2000x2000", "limited"),
    ],
)
def test_bad_input_is_refused(cli, settings, words):
    for name in ("white", "black"):
        Image.new("RGB", (40, 40), name).save(f"{name}.png")
    assert words in cli.refuses(f"generate {settings} -o x.json")


def test_a_stored_picture_opens_whole():
    name = ROOT / "tests/samples/spaghetti-reveal-v2"
    design, fields = labyrinth.load(f"{name}.json"), saved(f"{name}.json")
    assert list(design.body.reveal) == fields["reveal"]
    assert design.id in Path(f"{name}.key.txt").read_text()
    for damage in ([99], [-1], "1", [True]):
        with pytest.raises(labyrinth.LabyrinthError, match="damaged"):
            loads(json.dumps(fields | {"reveal": damage}))
