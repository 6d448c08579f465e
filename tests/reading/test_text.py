import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.options import ReadOptions
from labyrinth.kinds.maze.reading.read import read_array, read_maze, read_maze_text
from labyrinth.kinds.maze.solvers import find_route
from tests.reading import corpus

BLOCKS = {
    "own": corpus.blocks,
    "hash": lambda walls: corpus.blocks(walls, "#"),
    "hash and dots": lambda walls: corpus.blocks(walls, "#", "."),
    "percent": lambda walls: corpus.blocks(walls, "%"),
    "stars": lambda walls: corpus.blocks(walls, "*"),
    "crosses": lambda walls: corpus.blocks(walls, "X"),
    "double": lambda walls: corpus.blocks(walls, "██", "  "),
    "spaced": lambda walls: corpus.blocks(walls, "#", " ", " "),
    "emoji": lambda walls: corpus.blocks(walls, "⬛", "⬜\ufe0f"),
    "digits": lambda walls: corpus.blocks(walls, "1", "0"),
    "commas": lambda walls: corpus.blocks(walls, "1", "0", ","),
    "semicolons": lambda walls: corpus.blocks(walls, "1", "0", "; "),
    "tabs": lambda walls: corpus.blocks(walls, "1", "0", "\t"),
    "spaces": lambda walls: corpus.blocks(walls, "1", "0", " "),
    "quoted": lambda walls: corpus.blocks(walls, '"1"', '"0"', ","),
    "exponents": lambda walls: corpus.blocks(walls, "1.00E+00", "0.00E+00", " "),
    "decimals": lambda walls: corpus.blocks(walls, "1.0", "0.0", ","),
}
THIN = {
    "plus 1": lambda walls: corpus.thin(walls, 1),
    "plus 2": corpus.thin,
    "plus 5": lambda walls: corpus.thin(walls, 5, height=2),
    "micromouse": lambda walls: corpus.thin(walls, 3, "o"),
    "dots": lambda walls: corpus.thin(walls, 3, "."),
    "box 1": lambda walls: corpus.thin(walls, 1, ""),
    "box 3": lambda walls: corpus.thin(walls, 3, ""),
    "underscore 1": corpus.underscores,
    "underscore 2": lambda walls: corpus.underscores(walls, 2),
}
SAVED = {
    "as it is": lambda text: text,
    "trimmed": lambda text: re.sub(" +\n", "\n", text).rstrip("\n"),
    "padded": lambda text: text.replace("\n", "   \n"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "indented": lambda text: re.sub("(?m)^(?=.)", "    ", text),
    "blank rows": lambda text: "\n\n" + text + "\n \n",
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "titled": lambda text: f"# Maze no. 1 - easy, 2024-01-31\n------\n{text}By A. N. Other\n",
    "hard spaces": lambda text: text.replace(" ", "\xa0"),
}


def read(text, **options):
    return read_maze_text(text, ReadOptions(**options))


def moves(text, **options):
    return len(find_route(read(text, **options).grid)) - 1


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("style", BLOCKS)
def test_blocks_read_back(style, saved):
    for size in corpus.SIZES:
        walls = corpus.squares(*size)
        grid = read(SAVED[saved](BLOCKS[style](walls))).grid
        assert np.array_equal(~grid.inside, walls), size
        assert (grid.start, grid.goals) == ((0, 1), ((2 * size[0], 2 * size[1] - 1),))


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("style", THIN)
def test_thin_walls_read_back(style, saved):
    for rows, cols in corpus.SIZES:
        walls = corpus.squares(rows, cols, gaps="ends" if rows * cols > 5 else None)
        ends = {} if rows * cols > 5 else {"start": (0, 0), "goal": (rows - 1, cols - 1)}
        if min(rows, cols) < 3 and style.startswith(("box", "underscore")):
            continue  # With no posts, nothing shows where one cell ends and the next begins.
        grid = read(SAVED[saved](THIN[style](walls)), **ends).grid
        assert np.array_equal(grid.openings, corpus.cell_openings(walls)), (rows, cols)
        assert (grid.start, grid.goals) == ((0, 0), ((rows - 1, cols - 1),))


@pytest.mark.parametrize("style", [*BLOCKS, *THIN])
def test_the_marked_text_is_the_same_maze(style):
    text = "My maze\r\n" + (BLOCKS | THIN)[style](corpus.squares(5, 6)).replace("\n", "\r\n")
    reading = read(text)
    marked = reading.marked(find_route(reading.grid))
    assert reading.marked(None) == text != marked
    assert marked.startswith("My maze\r\n") and marked.count("\r\n") == text.count("\n")
    assert np.array_equal(read(marked).grid.openings, reading.grid.openings)


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("█ █\n█ █\n█ █\n", "█.█\n█.█\n█.█\n"),
        ("#####\n\n#####", "#####\n.....\n#####"),
        ("\t#####\n\t#s e#\n\t#####", "\t#####\n\t#s.e#\n\t#####"),
        ("#####\n#S.E#\n#####", "#####\n#S*E#\n#####"),
        ("%%%%%\n%P .%\n%%%%%", "%%%%%\n%P*.%\n%%%%%"),
        ('"S"; "0"; "F"\n"1"; "1"; "0"', '"S"; "."; "F"\n"1"; "1"; "0"'),
        ("#,#,#,#\nS,,,E\n#,#,#,#", "#,#,#,#\nS,.,.,E\n#,#,#,#"),
        ("#,,#\n#,,#\n#", "#,.,#\n#,.,#\n#,."),
        ("+--+--+\n|S   E|\n+--+--+", "+--+--+\n|S...E|\n+--+--+"),
        ("[[1, 0, 1],\n [1, 0, 1],\n [1, 0, 1]]", "[[1, ., 1],\n [1, ., 1],\n [1, ., 1]]"),
    ],
)
def test_the_route_is_written_into_the_text(text, marked):
    reading = read(text)
    assert reading.marked(find_route(reading.grid)) == marked


@pytest.mark.parametrize("marks", ["SE", "SG", "SF", "AB", "se", "ab", "P.", "@$"])
def test_marks_are_the_ends(marks):
    walls, places = corpus.squares(4, 6), dict(zip([(5, 3), (1, 9)], marks, strict=True))
    in_blocks = read(corpus.blocks(walls, "#", marks=places)).grid
    in_cells = read(corpus.thin(walls, 3, marks=places)).grid
    assert (in_blocks.start, in_blocks.goals) == ((5, 3), ((1, 9),))
    assert (in_cells.start, in_cells.goals) == ((2, 1), ((0, 4),))


def test_flags_marks_and_gaps_combine():
    text = "#######\n#S    #\n##### #\n"
    assert moves(text) == 5
    assert moves(text, start=(1, 4)) == 2
    assert moves(text, goal=(1, 2)) == 1
    assert read(text).description == (
        "blocks with '#' for wall, 3 rows by 7 columns of squares, from 1,1 ('S') to 2,5 (gap)"
    )


@pytest.mark.parametrize("gaps", ["ends", "sides"])
@pytest.mark.parametrize("size", [6, 9, 20])
def test_the_route_stays_inside_a_shaped_maze(size, gaps):
    mask = corpus.disc(size)
    walls = corpus.squares(size, size, gaps=gaps, mask=mask)
    reading = read(SAVED["trimmed"](corpus.blocks(walls)))
    route = find_route(reading.grid)
    cells = route[(route % 2 == 1).all(axis=1)] // 2
    assert mask[*cells.T].all()
    assert np.array_equal(cells[[0, -1]], np.argwhere(mask)[[0, -1]])


def test_marks_are_squares_on_open_ground_and_labels_beyond_a_wall():
    assert moves("S  #\n#  #\n    E") == 6
    assert moves("  S\n## ##\n#   #\n# ###\n E") == 3


def test_a_wide_gap_is_entered_at_its_nearest_square():
    assert moves("#     ##\n#      #\n#      #\n###### #\n") == 4


def test_zero_may_be_the_wall():
    walls = corpus.squares(6, 6)
    assert np.array_equal(read(corpus.blocks(walls, "0", "1", ",")).grid.inside, ~walls)
    closed = corpus.blocks(
        corpus.squares(6, 6, gaps=None), "0", "1", marks={(1, 1): "S", (9, 9): "E"}
    )
    with pytest.raises(LabyrinthError, match="--wall 0 or --wall 1"):
        read(closed)
    assert moves(closed, wall="0") >= 16


def test_any_character_can_be_named_as_wall():
    assert moves("&&&&&\n&S~E&\n&&&&&", wall="&") == 2
    assert moves("#####\n#S&E#\n#   #\n#####", wall="#&") == 4
    with pytest.raises(LabyrinthError, match="space is always floor"):
        read("S  E", wall=" ")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("It was a dark night.\nWe were lost - quite lost.\n", "not look like a maze"),
        ("####\n# Adds\n####\ndef f(a):\n    return a | 1\n\nb = f(2)\n", "no rows of walls"),
        ("name,age\nAda,36\nBob,10\n", "no rows of walls"),
        ("#####\n#   #\n#####", "no gap.*--start ROW,COL and --goal"),
        ("# # #\n#   #\n### #", "3 gaps"),
        ("#####\n#S&E#\n#####", "'&' in line 2, column 3.*--wall"),
        ("######\n#S SE#\n######", "marked 2 times.*--start"),
        ("######\n#S GE#\n######", "'E' and 'G'.*--goal"),
        ("1111\n1201\n1031\n1111", "'2' in line 2"),
        ("-1 0 0\n0 0 0\n0 0 0", "'-1' in line 1"),
        (",0,1,2\n0,1,0,1\n1,1,0,1\n2,1,0,1", "'2' in line 1"),
        ("S,0,1,1\n0,N/A,0,0\n0,0,0,F", "'N/A' in line 2, column 2"),
        ("+--+\n|S |\n+- +\n|E |\n+--+", "line 3, column 2 does not fit"),
        ("S,0,1\n0,1\n0,0,F", "line 2 has no square in column 3"),
        ("+--+--+\n|S  |E|\n+--+--+", "line 2, column 5 does not fit"),
        ("+--+--+\n|S # E|\n+--+--+", "'#' in line 2"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..\n", "3 rows of 2"),
        ("#S#\n# #\n# #\nand then\n# #\n#E#", "one maze"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(LabyrinthError, match=f"^the text: .*{cause}"):
        read(text)


def test_a_file_is_read_or_its_encoding_is_named(tmp_path):
    path, text = tmp_path / "maze.txt", corpus.blocks(corpus.squares(2, 2))
    path.write_text(text, "utf-8-sig")
    assert isinstance(read_maze(path, ReadOptions()).marked(None), str)
    path.write_text(text, "cp437")
    with pytest.raises(LabyrinthError, match="UTF-8"):
        read_maze(path, ReadOptions())


def test_a_very_long_maze():
    assert moves(corpus.blocks(corpus.squares(1, 5000))) == 10_000


def test_arrays():
    reading = read_array(np.array([[7, 0, 7], [7, 0, 7], [7, 0, 7]]), ReadOptions())
    assert reading.marked(find_route(reading.grid)) == "█.█\n" * 3
    field = read_array(np.zeros((3, 5)), ReadOptions(start=(0, 0), goal=(2, 4)))
    assert len(find_route(field.grid)) == 7
    for array in (np.zeros(3), np.zeros((0, 3)), np.array([["#"]]), [[1, 0], [1]]):
        with pytest.raises(LabyrinthError, match="grid of numbers"):
            read_array(array, ReadOptions())


SYMBOLS = st.sampled_from(list(' \n\n\t#█+-|_o.,;01SEGPx"┌─│┘🧱\u0332\0'))


@st.composite
def damaged_mazes(draw):
    style = draw(st.sampled_from([*BLOCKS.values(), *THIN.values()]))
    text = style(corpus.squares(*draw(st.sampled_from(corpus.SIZES[:-1]))))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.text(SYMBOLS, max_size=3)) + text[at + draw(st.integers(0, 3)) :]
    return text


@given(
    st.text() | st.text(SYMBOLS) | damaged_mazes(),
    st.none() | st.tuples(st.integers(-1, 3), st.integers(0, 3)),
    st.none() | st.text(SYMBOLS, max_size=2),
)
def test_any_text_is_read_or_refused(text, end, wall):
    try:
        reading = read(text, start=end, goal=end and (1, 1), wall=wall)
    except LabyrinthError:
        return
    assert isinstance(reading.marked(find_route(reading.grid)), str)
