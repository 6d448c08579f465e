import ast
import subprocess
import sys

import pytest

from tests.commands import ROOT, environment

PACKAGE = ROOT / "labyrinth"
UPPER = {
    "api",
    "cli",
    "book",
    "make",
    "output",
    "precious",
    "publish",
    "screen",
    "settings",
    "sources",
    "solved_files",
    "design_file",
}
PARTS = {"hunt", "spaghetti", "mazes", "layout", "formats"}
ALLOWED = {"spaghetti": {"hunt"}, "mazes": {"hunt"}, "puzzle": {"screen"}}  # screen: for Jupyter


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("labyrinth"):
            yield from node.module.split(".")[1:2] or (alias.name for alias in node.names)


def test_imports_point_one_way():
    for path in PACKAGE.rglob("*.py"):
        part = part_of(path)
        if part not in UPPER and not part.startswith("__"):
            assert set(imported_parts(path)) & (UPPER | PARTS) <= {part} | ALLOWED.get(
                part, set()
            ), path
        elif part not in ("cli", "__main__"):
            assert "cli" not in set(imported_parts(path)), path


@pytest.mark.parametrize(
    "command", ["--help", "generate --help", "presets", "key --rank 5 --paths 9"]
)
def test_light_commands_load_no_heavy_library(command):
    script = (
        f"import sys; from labyrinth.cli.main import run; assert run({command.split()}) == 0\n"
        "assert not {'numpy', 'numba', 'reportlab', 'PIL'} & set(sys.modules)"
    )
    assert (
        subprocess.run(
            [sys.executable, "-c", script], env=environment(), capture_output=True
        ).returncode
        == 0
    )
