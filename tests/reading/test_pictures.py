from itertools import pairwise

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.options import ReadOptions
from labyrinth.kinds.maze.reading.read import read_maze
from labyrinth.kinds.maze.solvers import find_route
from tests.reading import corpus, looks
from tests.reading.corpus import drawing, jpeg, scaled
from tests.reading.spoilt import true_route

CLEAR = (0, 0, 0, 0)
STYLES = {
    "thin": drawing,
    "hairline": lambda walls: drawing(walls, 1, 9, 0),
    "fine": lambda walls: drawing(walls, 1, 3, 2),
    "blocks": lambda walls: drawing(walls, 8, 8, 0, posts=True),
    "blocks with a margin": lambda walls: drawing(walls, 8, 8, 20, posts=True),
    "thick": lambda walls: drawing(walls, 12, 6, 30, posts=True),
    "transparent": lambda walls: drawing(walls, paper=CLEAR),
    "white on nothing": lambda walls: drawing(walls, ink="white", paper=CLEAR),
    "light on dark": lambda walls: drawing(walls, ink="cyan", paper="navy"),
    "light on dark, no margin": lambda walls: drawing(walls, 2, 14, 0, "white", "black"),
    "red on cream": lambda walls: drawing(walls, 3, 12, 9, "darkred", "cornsilk"),
    "shrunk": lambda walls: scaled(drawing(walls), 0.61),
    "enlarged": lambda walls: scaled(drawing(walls), 1.37, Image.Resampling.BICUBIC),
    "enlarged roughly": lambda walls: scaled(
        drawing(walls, 1, 1, 0), 5.4, Image.Resampling.NEAREST
    ),
    "blurred": lambda walls: drawing(walls, 3).filter(ImageFilter.GaussianBlur(1)),
    "JPEG": lambda walls: jpeg(drawing(walls)),
    "JPEG hairline": lambda walls: jpeg(drawing(walls, 1, 9)),
    "JPEG blocks": lambda walls: jpeg(drawing(walls, 5, 5, 13)),
    "JPEG green on black": lambda walls: jpeg(drawing(walls, ink="lime", paper="black")),
    "page": corpus.page,
}


@pytest.mark.parametrize("gaps", ["ends", "sides", None])
@pytest.mark.parametrize("style", STYLES)
def test_drawings_read_back(read, style, gaps):
    for rows, cols in [(3, 7), (7, 3), (12, 15)]:
        walls = corpus.squares(rows, cols, gaps=gaps, loops=rows // 2)
        ends = {} if gaps else {"start": (0, 0), "goal": (rows - 1, cols - 1)}
        grid = read(STYLES[style](walls), **ends).grid
        assert np.array_equal(grid.openings, corpus.cell_openings(walls)), (rows, cols)
        assert (grid.start, grid.goals) == ((0, 0), ((rows - 1, cols - 1),))


@pytest.mark.parametrize("style", ["thin", "page"])
@pytest.mark.parametrize("size", [(1, 1), (1, 5), (5, 1), (2, 2), (80, 60)])
def test_the_smallest_and_finest_drawings(read, style, size):
    walls = corpus.squares(*size)
    assert np.array_equal(read(STYLES[style](walls)).grid.openings, corpus.cell_openings(walls))


@pytest.mark.parametrize(("ink", "paper"), [("black", "white"), ("white", "black")])
@pytest.mark.parametrize("margin", [0, 3])
def test_one_pixel_a_square(read, ink, paper, margin):
    walls = corpus.squares(9, 14)
    reading = read(drawing(walls, 1, 1, margin, ink, paper, posts=True))
    assert reading.grid.unit == "square"
    assert np.array_equal(~reading.grid.inside, walls)


@pytest.mark.parametrize("style", ["thin", "shrunk", "page"])
def test_walls_that_stand_alone_are_kept(read, style):
    walls = corpus.squares(14, 14, loops=150)
    walls[2:-1:2, 1::4] = False
    assert np.array_equal(read(STYLES[style](walls)).grid.openings, corpus.cell_openings(walls))


def test_large_blocks_that_form_no_cells(read):
    walls = np.delete(corpus.squares(6, 6), 3, axis=0)
    walls[4, 3] = walls[5, 5] = True
    reading = read(scaled(drawing(walls, 1, 1, 2, posts=True), 7.5, Image.Resampling.NEAREST))
    assert np.array_equal(~reading.grid.inside, walls)


@pytest.mark.parametrize("save", [lambda picture: picture, jpeg])
def test_green_and_red_marks_are_the_ends(read, save):
    walls = corpus.squares(8, 9)
    picture = drawing(walls, 2, 18, 10)
    pen = ImageDraw.Draw(picture)
    for (row, col), colour in {(6, 1): "green", (2, 5): "red"}.items():
        pen.ellipse([14 + 20 * col, 14 + 20 * row, 27 + 20 * col, 27 + 20 * row], colour)
    grid = read(save(picture)).grid
    assert (grid.start, grid.goals) == ((6, 1), ((2, 5),))
    assert np.array_equal(grid.openings, corpus.cell_openings(walls))


@pytest.mark.parametrize("style", ["thin", "JPEG", "page"])
def test_the_route_stays_inside_a_shaped_maze(read, style):
    mask = corpus.disc(14)
    grid = read(STYLES[style](corpus.squares(14, 14, mask=mask))).grid
    assert np.array_equal(grid.inside, mask)
    assert np.array_equal(find_route(grid)[[0, -1]], np.argwhere(mask)[[0, -1]])


def test_a_frame_round_the_page_is_ignored(read):
    walls = corpus.squares(10, 10)
    picture = drawing(walls, margin=60)
    ImageDraw.Draw(picture).rectangle(
        [5, 5, picture.width - 5, picture.height - 5], None, "black", 3
    )
    assert np.array_equal(read(picture).grid.openings, corpus.cell_openings(walls))


@pytest.mark.parametrize(("wall", "corridor"), [(1, 1), (2, 14), (8, 8)])
def test_the_route_is_drawn_on_the_floor_of_the_same_picture(read, wall, corridor):
    picture = drawing(corpus.squares(9, 9), wall, corridor)
    reading = read(picture)
    marked = reading.marked(find_route(reading.grid))
    changed = (np.asarray(marked) != np.asarray(picture)).any(axis=2)
    assert reading.marked(None) == picture
    assert changed.any() and (np.asarray(picture)[changed] == 255).all()
    assert np.array_equal(read(marked).grid.openings, reading.grid.openings)


@pytest.mark.parametrize("colour", ["#b4b4b4", "red"])
def test_a_faint_or_coloured_wall_is_not_taken_for_floor(read, colour):
    walls = corpus.squares(9, 9)
    row, col = next(a for a, b in pairwise(true_route(walls)[5:]) if b[1] > a[1])
    picture = drawing(walls)
    left, top = 26 + 16 * col, 12 + 16 * row
    picture.paste(colour, (left, top, left + 2, top + 14))
    with pytest.raises(LabyrinthError, match=f"near pixel {left + 1} across"):
        read(picture)


def test_the_wall_shade_can_be_named(read):
    walls = corpus.squares(7, 7, gaps=None)
    picture = drawing(walls, 12, 4, 0, posts=True)
    grid = read(picture, wall="dark", start=(0, 0), goal=(6, 6)).grid
    assert np.array_equal(grid.openings, corpus.cell_openings(walls))
    with pytest.raises(LabyrinthError, match="dark or light"):
        read(picture, wall="#")


@pytest.mark.parametrize("draw", [looks.round_maze, looks.hexagonal_maze, looks.triangular_maze])
def test_other_lattices_are_refused_with_that_cause(read, draw):
    with pytest.raises(LabyrinthError, match="round or hexagonal"):
        read(draw(), start=(0, 0), goal=(2, 2))


@pytest.mark.parametrize(("margin", "scale"), [(0, 10), (0, 23), (2, 10)])
def test_blocks_need_no_outer_wall(read, margin, scale):
    walls = np.random.default_rng(3).random((10, 12)) < 0.35
    walls[:, 0] = walls[-1, -1] = False
    squares = np.where(walls[..., None], 40, 225).repeat(3, axis=2).astype(np.uint8)
    squares[0, 0], squares[-1, -1] = (70, 210, 70), (205, 55, 55)
    squares = np.pad(squares, [(margin, margin)] * 2 + [(0, 0)], constant_values=225)
    grid = read(jpeg(scaled(Image.fromarray(squares), scale, Image.Resampling.NEAREST), 85)).grid
    assert np.array_equal(~grid.inside, walls)
    assert (grid.start, grid.goals) == ((0, 0), ((9, 11),))


def test_a_lone_spot_is_an_end_only_at_a_gap_or_with_the_other_end_given(read):
    def ends(row, col, **options):
        picture = looks.plain(corpus.squares(8, 9))
        ImageDraw.Draw(picture).circle(looks.at(2 * row + 1, 2 * col + 1), 6, "blue")
        grid = read(picture, **options).grid
        return grid.start, *grid.goals

    assert ends(4, 4) == ((0, 0), (7, 8))
    assert ends(7, 8) == ((7, 8), (0, 0))
    assert ends(4, 4, goal=(1, 1)) == ((4, 4), (1, 1))


@pytest.mark.parametrize(("turn", "fill"), [(0, 0), (0, 40), (30, 40), (90, 0)])
def test_a_faint_watermark_is_no_wall(read, turn, fill):
    for seed in range(3):
        picture = looks.plain(walls := corpus.squares(16, 16, seed))
        stamp, middle = Image.new("L", picture.size), np.divide(picture.size, 2)
        font = ImageFont.load_default(90)
        ImageDraw.Draw(stamp).text(
            middle, "SAMPLE", fill, font, "mm", stroke_width=2, stroke_fill=80
        )
        picture.paste("grey", mask=stamp.rotate(turn, Image.Resampling.BILINEAR))
        assert np.array_equal(read(jpeg(picture, 80)).grid.openings, corpus.cell_openings(walls))


def test_thin_letters_between_thick_walls_are_no_walls(read):
    picture = drawing(walls := corpus.squares(7, 7), 16, 32, 40)
    font = ImageFont.load_default(30)
    for row, col in np.argwhere(~walls[1:-1, 1:-1])[::3] + 1:
        ImageDraw.Draw(picture).text((48 + 24 * col, 48 + 24 * row), "M", "#444", font, "mm")
    assert np.array_equal(read(picture).grid.openings, corpus.cell_openings(walls))


def not_mazes():
    rng = np.random.default_rng(1)
    rings = Image.new("L", (300, 300), "white")
    for radius in range(20, 150, 20):
        box = [150 - radius] * 2 + [150 + radius] * 2
        ImageDraw.Draw(rings).arc(box, 7 * radius, 7 * radius + 340, "black", 2)
    writing = Image.new("L", (300, 200), "white")
    ImageDraw.Draw(writing).text((9, 9), "Here there is nothing but a letter.\n" * 9, font_size=16)
    return {
        "blank": Image.new("L", (50, 50), "white"),
        "one pixel": Image.new("L", (1, 1)),
        "noise": Image.fromarray(rng.integers(0, 256, (200, 200, 3), np.uint8)),
        "speckle": Image.fromarray(rng.random((200, 200)) < 0.5),
        "photograph": scaled(Image.fromarray(rng.integers(0, 256, (9, 12, 3), np.uint8)), 30),
        "rings": rings,
        "writing": writing,
    }


@pytest.mark.parametrize("name", not_mazes())
def test_other_pictures_are_refused(read, name):
    with pytest.raises(LabyrinthError, match=r"maze\.png: "):
        read(not_mazes()[name])


def test_a_picture_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PICTURE_PIXELS", 100)
    with pytest.raises(LabyrinthError, match="limit of 100 pixels"):
        read(drawing(corpus.squares(3, 3)))


def test_a_picture_is_known_without_its_suffix(tmp_path):
    drawing(corpus.squares(3, 3)).save(tmp_path / "download", "PNG")
    assert isinstance(read_maze(tmp_path / "download", ReadOptions()).marked(None), Image.Image)


@pytest.mark.parametrize(
    "style", [(1, 2, 0), (1, 2, 5), (5, 5, 1, "blue", "black"), (10, 10, 1, "white", "black")]
)
def test_narrow_passages_and_margins(read, style):
    walls = corpus.squares(9, 15)
    assert np.array_equal(read(drawing(walls, *style)).grid.openings, corpus.cell_openings(walls))


def test_an_outer_wall_without_branches_is_no_frame(read):
    walls = corpus.squares(8, 6, gaps="sides")
    walls[1, 1:-1] = walls[1:-1, -2] = False
    assert np.array_equal(read(drawing(walls)).grid.openings, corpus.cell_openings(walls))
