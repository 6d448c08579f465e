"""What this package writes must read back as the same maze."""

from itertools import permutations

import numpy as np
import pypdf
import pytest

from labyrinth.kinds.maze.options import ReadOptions
from labyrinth.kinds.maze.reading.read import read_maze_text
from labyrinth.kinds.maze.solvers import find_route
from tests.mazes.reference import make, ring


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (5, 1), (2, 2), (3, 7), (7, 3), ring()])
@pytest.mark.parametrize("options", [{}, {"braid": 1}, {"ends": "border"}, {"ends": "farthest"}])
def test_the_route_passes_the_same_cells(shape, options):
    for seed in "abcdef":
        maze = make(shape, seed, **options)
        squares = find_route(read_maze_text(maze.to_text(), ReadOptions()).grid)
        cells = [tuple(square // 2) for square in squares if (square % 2).all()]
        route = maze.solve().route
        assert len(cells) == len(route)
        assert (cells[0], cells[-1]) == (tuple(route[0]), tuple(route[-1]))


def test_text_keeps_any_two_ends_the_right_way_round():
    for start, goal in permutations(np.ndindex(3, 4), 2):
        maze = make((3, 4), start=start, goal=goal)
        squares = find_route(read_maze_text(maze.to_text(), ReadOptions()).grid)
        assert np.array_equal(squares[(squares % 2).all(axis=1)] // 2, maze.solve().route)


STYLES = ["line", "ribbon", "chords"]


def assert_reads_back(cli, flags, file="m.png"):
    cli(f"maze --seed a {flags} -o {file} --force" + " --dpi 100" * file.endswith("png"))
    assert cli(f"solve {file}")["answer"] == cli("solve m.json")["answer"], flags


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("flags", "file"),
    [
        ("--size 3x7", "m.png"),
        ("--size 7x3", "m.svg"),
        ("--size 20x26 --palette teal,red", "m.pdf"),
    ],
)
def test_every_style_reads_back(cli, style, flags, file):
    assert_reads_back(cli, f"--style {style} {flags}", file)


@pytest.mark.parametrize(
    ("flags", "file"),
    [
        ("--start 5,7 --goal 0,0", "m.png"),
        ("--start 5,7 --goal 0,0 --style chords", "m.svg"),
        ("--start 3,7 --goal 3,0 --language fr", "m.pdf"),
        ("--start 0,6 --goal 0,1 --language ar", "m.png"),
        ("--start 5,7 --goal 0,0 --icons dog,bone", "m.png"),
        ("--start 2,3 --goal 0,0", "m.svg"),
        ("--start 5,7 --goal 2,3 --style ribbon", "m.png"),
        ("--start 4,5 --goal 1,2 --language es", "m.png"),
    ],
)
def test_a_picture_keeps_its_ends(cli, flags, file):
    assert_reads_back(cli, f"--size 8x6 {flags}", file)


@pytest.mark.parametrize("size", ["5x4", "10x10"])
@pytest.mark.parametrize("cells", ["hex", "triangle", "polar"])
def test_other_cells_are_not_taken_for_squares(cli, cells, size):
    cli(f"maze --seed a --size {size} --cells {cells} --dpi 100 -o m.png")
    assert "round or hexagonal" in cli.refuses("solve m.png --start 0,0 --goal 1,1")


@pytest.mark.parametrize("style", STYLES)
def test_every_mask_reads_back(cli, shared, style):
    masks = sorted((shared / "cases" / "masks").glob("*.png"))
    assert masks
    for mask in masks:
        assert_reads_back(cli, f"--style {style} --size 24x24 --mask {mask}")


@pytest.mark.parametrize("style", STYLES)
def test_a_woven_maze_is_refused(cli, style):
    cli(f"maze --seed a --size 12x10 --weave 0.5 --style {style} --dpi 100 -o m.png")
    assert "woven" in cli.refuses("solve m.png --start 0,0 --goal 9,11")


def test_any_page_of_a_pdf_is_solved(cli):
    both = pypdf.PdfWriter()
    for seed in "ab":
        cli(f"maze --seed {seed} --size 8x8 -o {seed}.pdf")
        both.append(f"{seed}.pdf")
    both.write("both.pdf")
    assert cli("solve both.pdf --page 2")["answer"] == cli("solve b.json")["answer"]
    assert "has 2 pages" in cli.refuses("solve both.pdf --page 3")


def test_text_has_no_pages_to_choose_from(cli):
    cli("maze --size 4x4 -o m.txt")
    assert "one maze" in cli.refuses("solve m.txt --page 2")


@pytest.mark.parametrize("ends", ["", "--start 5,7 --goal 0,0", "--start 2,3", "--ends border"])
def test_the_route_through_the_text_is_a_right_answer(cli, tmp_path, ends):
    cli(f"maze --size 8x6 --seed a {ends} -o m.txt")
    (tmp_path / "answer.txt").write_text(cli("solve m.txt")["answer"])
    assert cli(f"check m.json {tmp_path / 'answer.txt'}")["correct"]


def test_a_maze_too_fine_for_a_pencil_names_a_paper(cli):
    said = " ".join(cli("maze --size 120x60 --seed a -o m.pdf")["notes"])
    assert "Use --paper a3 --landscape" in said
