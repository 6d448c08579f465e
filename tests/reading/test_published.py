import json

import pytest

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices
from labyrinth.kinds.maze.options import ReadOptions
from labyrinth.kinds.maze.reading.read import read_maze
from labyrinth.kinds.maze.solvers import find_route


def test_every_published_maze_gives_its_moves(shared):
    for entry in json.loads((shared / "mazes" / "manifest.json").read_text()):
        flags = dict(zip(entry["args"][::2], entry["args"][1::2], strict=True))
        options = Choices({flag[2:]: value for flag, value in flags.items()}).of(ReadOptions)
        grid = read_maze(shared / "mazes" / entry["file"], options).grid
        route = find_route(grid)
        found = (grid.rows, grid.cols, grid.unit, None if route is None else len(route) - 1)
        assert found == tuple(entry[key] for key in ("rows", "cols", "unit", "moves")), entry[
            "file"
        ]


@pytest.mark.parametrize(
    ("start", "cause"), [((0, 0), "0,0 is on a wall"), ((99, 99), "99,99 is outside")]
)
def test_a_bad_start_is_named(shared, start, cause):
    with pytest.raises(LabyrinthError, match=cause):
        read_maze(shared / "mazes/typed/island-goal.txt", ReadOptions(start=start))


def test_a_sealed_maze_is_given_back_unmarked(shared):
    path = shared / "mazes/typed/sealed.txt"
    reading = read_maze(path, ReadOptions())
    assert reading.marked(find_route(reading.grid)) == path.read_text()


def test_every_case_that_people_brought_holds(shared, cli):
    folder = shared / "cases" / "mazes"
    for entry in json.loads((folder / "manifest.json").read_text()):
        line = f"solve {folder / entry['file']} {' '.join(entry.get('args', ()))}"
        if entry["file"] == "shaded-floor.png":  # Its black cells hide their walls.
            assert not entry["required"] and "near pixel" in cli.refuses(line)
        elif "moves" in entry:
            report = cli(line)
            assert (report["unit"], report["moves"]) == (entry["unit"], entry["moves"]), line


@pytest.mark.parametrize(
    ("file", "read"),
    [
        ("arrows-and-scribble.png", "80 rows by 80 columns of cells, from 5,0 (gap) to 11,79"),
        ("photo.jpg", "20 rows by 20 columns of cells, from 0,9 (gap) to 19,10"),
    ],
)
def test_real_pictures_are_solved_from_gap_to_gap(shared, cli, file, read):
    assert read in cli(f"solve {shared / 'cases/mazes' / file}")["read"]


def test_two_mazes_are_counted_and_each_is_solved(shared, cli):
    line = f"solve {shared / 'cases/mazes/two-mazes.png'}"
    assert "2 mazes" in cli.refuses(line)
    assert [cli(f"{line} --maze {number}")["moves"] for number in (1, 2)] == [14, 20]


def test_the_marked_copy_of_a_transparent_maze_keeps_its_walls(shared, cli):
    original = cli(f"solve {shared / 'cases/mazes/transparent.png'} -o marked.png")
    assert cli("solve marked.png")["answer"] == original["answer"]


def test_ordinary_pictures_give_their_moves(shared, cli):
    folder = shared / "cases/pictures"
    moves = {
        "one-blue-dot.png": 48,
        "blocks-no-border.jpg": 21,
        "homework-photo.jpg": 13,
        "watermark.jpg": 82,
    }
    assert {name: cli(f"solve {folder / name}")["moves"] for name in moves} == moves
    assert "hexagonal" in cli.refuses(f"solve {folder / 'hex-10x10.png'}")
