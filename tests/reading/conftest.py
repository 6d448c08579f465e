import pytest

from labyrinth.kinds.maze.options import ReadOptions
from labyrinth.kinds.maze.reading.read import read_maze


@pytest.fixture
def read(tmp_path):
    def read(picture, **options):
        picture.save(tmp_path / "maze.png", compress_level=0)
        return read_maze(tmp_path / "maze.png", ReadOptions(**options))

    return read
