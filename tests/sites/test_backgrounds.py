"""A figure is whatever differs from its background. Each picture here has a known shape."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import labyrinth
from labyrinth.base.pictures import open_picture
from labyrinth.model.silhouette import read_figure
from tests.reading.corpus import jpeg

SIDE, CLEAR = 240, (0, 0, 0, 0)
Y, X = np.indices((SIDE, SIDE)) - (SIDE - 1) / 2
DIAMOND, DISC = abs(X) + abs(Y) < 100, np.hypot(X, Y) < 95
RING = DISC & (np.hypot(X, Y) > 45)
EYE = np.hypot(X - 25, Y + 20) < 14


def painted(ground, *layers):
    picture = Image.new("RGBA", (SIDE, SIDE))
    for where, paint in [(X < SIDE, ground), *layers]:
        picture.paste(paint, mask=Image.fromarray(where))
    return picture


def gradient(first, last, turn=0):
    ramp = Image.linear_gradient("L").rotate(turn).resize((SIDE, SIDE))
    return ImageOps.colorize(ramp, first, last).convert("RGBA")


def two_colours(ground, left="navy", right="gold", shape=DIAMOND):
    return painted(ground, (shape, left), (shape & (X > 0), right))


def clip_art(ground, fill="white", cap="red"):
    within = np.hypot(X, Y) < 91
    return painted(ground, (DISC, "#222"), (within, fill), (within & (Y < -45), cap), (EYE, "#222"))


def grainy(picture):
    grain = np.random.default_rng(0).normal(0, 6, (SIDE, SIDE, 3))
    return Image.fromarray((np.asarray(picture)[..., :3] + grain).clip(0, 255).astype(np.uint8))


def with_palette(picture):
    file = io.BytesIO()
    picture.quantize(8).save(file, "PNG")
    return Image.open(file)


def card(colour, ink):
    picture = painted(CLEAR)
    ImageDraw.Draw(picture).rounded_rectangle([6, 6, SIDE - 7, SIDE - 7], 24, colour)
    return painted(picture, (DIAMOND, ink))


CHEQUERS = painted("white", ((X // 8 + Y // 8) % 2 == 0, "#ccc"))
GLOW = ImageOps.colorize(Image.radial_gradient("L").resize((SIDE, SIDE)), "#47c", "#125")
GROUNDS = {"clear": CLEAR, "white": "white", "black": "black", "green": "#2a7", "cream": "#fed"}
PICTURES = {
    **{f"two colours on {n}": (two_colours(it), DIAMOND) for n, it in GROUNDS.items()},
    **{f"a ring on {n}": (two_colours(it, shape=RING), RING) for n, it in GROUNDS.items()},
    **{f"clip art on {n}": (clip_art(it), DISC) for n, it in GROUNDS.items()},
    **{
        f"{ink} on {ground}": (painted(ground, (RING, ink)), RING)
        for ink, ground in [
            ("skyblue", "white"),
            ("yellow", "white"),
            ("#ddd", "white"),
            ("white", CLEAR),
            ("#00000060", CLEAR),
            ("white", "navy"),
            ("white", "#222"),
            ("white", "gold"),
            ("yellow", "black"),
            ("black", "crimson"),
            ("red", "#080"),
        ]
    },
    "black and grey": (two_colours("white", "black", "#bbb"), DIAMOND),
    "half white": (two_colours(CLEAR, "navy", "white"), DIAMOND),
    "a hole painted white": (painted(CLEAR, (DISC, "black"), (DISC & ~RING, "white")), RING),
    "an outline filled with white": (clip_art(CLEAR, cap="white"), DISC),
    "clip art without its white": (clip_art(CLEAR, fill=CLEAR), DISC),
    "clip art with white eyes": (painted(clip_art("white", "tan"), (EYE, "white")), DISC),
    "clip art as JPEG": (jpeg(clip_art("white"), 40), DISC),
    "JPEG": (jpeg(two_colours("white", shape=RING), 40), RING),
    "grainy JPEG on a card": (jpeg(grainy(two_colours("teal", "white")), 70), DIAMOND),
    "a gradient": (painted("white", (RING, gradient("navy", "yellow"))), RING),
    "on a gradient": (painted(gradient("navy", "orchid"), (RING, "white")), RING),
    "on shaded paper": (painted(gradient("white", "#999", 90), (RING, "orange")), RING),
    "on a glow": (painted(GLOW, (RING, "white")), RING),
    "a pale part between dark ones": (
        painted(two_colours("white", "black", "navy"), (DIAMOND & (abs(X) < 15), "#fcb")),
        DIAMOND,
    ),
    "on chequers": (painted(CHEQUERS, (RING, "orange")), RING),
    "a palette": (with_palette(two_colours(CLEAR, "white")), DIAMOND),
    "a white card": (card("white", "black"), DIAMOND),
    "a blue card": (card("royalblue", "gold"), DIAMOND),
    "up to the edges": (two_colours("white", shape=(X > 0) | (Y > 0)), (X > 0) | (Y > 0)),
    "a plain oblong": (two_colours(CLEAR, shape=abs(Y) < 60), abs(Y) < 60),
}


def inside(source, **options):
    return np.asarray(read_figure(source, **options).dark) > 0


@pytest.mark.parametrize("name", PICTURES)
def test_the_figure_is_what_differs_from_the_background(name):
    picture, shape = PICTURES[name]
    assert (inside(picture) != shape).sum() < 0.04 * shape.sum()
    assert np.array_equal(inside(picture, invert=True), ~inside(picture))


@pytest.mark.parametrize("blur", [0, 1, 3])
@pytest.mark.parametrize("shape", [RING, ~RING, DISC & (np.hypot(X, Y) > 88), (X > 0) | (Y > -99)])
def test_in_a_black_and_white_mask_the_dark_half_of_the_greys_is_inside(shape, blur):
    picture = Image.fromarray(~shape).convert("L").filter(ImageFilter.GaussianBlur(blur))
    for saved in [picture, jpeg(picture, 50)] + [picture.resize((1500, 1500))] * (blur == 1):
        assert np.array_equal(inside(saved), np.asarray(saved.convert("L")) < 128)


def face(pen):
    """A disc in outline, with an eye and a line across it."""
    outline = DISC & (np.hypot(X, Y) > 95 - pen)
    return outline | EYE | (DISC & (abs(Y - 40) < pen / 2))


@pytest.mark.parametrize("ground", ["white", CLEAR])
@pytest.mark.parametrize("lines", [face(3), face(7), DISC & (np.hypot(X, Y) > 92)])
def test_a_line_drawing_is_filled_as_a_mask_and_stays_a_drawing_elsewhere(lines, ground):
    picture = painted(ground, (lines, "black"))
    assert np.array_equal(inside(picture), DISC)
    assert np.array_equal(inside(picture, is_mask=False), lines)


def test_a_large_line_drawing_is_filled_too():
    picture = painted("white", (face(3), "black")).resize((1500, 1500))
    assert inside(picture).mean() == pytest.approx(DISC.mean(), abs=0.01)


def test_bold_stencils_thin_words_and_frames_keep_their_holes(shared):
    frame = (np.maximum(abs(X), abs(Y)) > 97) & (np.maximum(abs(X), abs(Y)) < 100)
    for shape in (face(20), frame):
        assert np.array_equal(inside(painted("white", (shape, "black"))), shape)
    words = shared / "cases/logos/thin-wordmark.png"
    assert np.array_equal(inside(words), inside(words, is_mask=False))


def test_the_published_masks_are_their_dark_pixels(shared):
    for path in (shared / "cases/masks").iterdir():
        assert np.array_equal(inside(path), np.asarray(open_picture(path).convert("L")) < 128), path


@pytest.mark.parametrize("name", ["santa", "sky-blue-logo", "two-colour-logo", "yellow-star"])
def test_the_published_logos_are_whole_on_any_ground(shared, name):
    logo = open_picture(shared / f"cases/logos/{name}.svg", side=400)
    shape = np.asarray(logo)[..., 3] > 127
    on_white = Image.alpha_composite(Image.new("RGBA", logo.size, "white"), logo)
    for picture in (logo, on_white, jpeg(on_white, 60)):
        assert (inside(picture) != shape).sum() < 0.03 * shape.sum()


@pytest.mark.parametrize("flag", ["mask", "reveal", "aerial", "icons"])
def test_every_flag_gives_a_logo_the_puzzle_of_its_stencil(flag):
    def made(picture):
        value = [picture, picture] if flag == "icons" else picture
        site = {"preset": "field"} if flag == "aerial" else {"size": "40x40"}
        return labyrinth.maze(seed=1, **site, **{flag: value}).id

    logos = [painted("white", (DIAMOND, "gold")), painted("navy", (DIAMOND, "white"))]
    logos += [painted("black", (DIAMOND, "white"))] * (flag != "mask")
    assert {made(logo) for logo in logos} == {made(painted("white", (DIAMOND, "black")))}
