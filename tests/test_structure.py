"""The package's shape. pyproject.toml holds the directions of imports, for import-linter."""

import ast
import graphlib
import json
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import grimp
import numpy as np
import pytest

from labyrinth.base.options import option, whole_number
from labyrinth.formats import FORMATS
from labyrinth.geometry.curves import segments
from labyrinth.kinds import KINDS
from labyrinth.model.body import Body, Solution
from labyrinth.model.drawing import Corridors, Drawing, End, Frame, Lines, Wording
from labyrinth.model.format import Format
from labyrinth.model.kind import Draft, Kind
from tests.commands import ROOT, environment
from tests.oracles import pdf_text

PACKAGE = ROOT / "labyrinth"


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def test_no_import_goes_round_in_a_circle():
    graph = grimp.build_graph("labyrinth", cache_dir=None)
    imported = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imported).static_order())) == len(graph.modules)


def test_an_import_inside_a_function_defers_a_library():
    early, late = {}, {}
    modules = {
        module_of(path): ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")
    }

    def targets(nodes):
        for node in nodes:
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                whole = (f"{node.module}.{alias.name}" for alias in node.names)
                yield from (name if name in modules else node.module for name in whole)

    def libraries(name):
        if name not in modules:
            return {name} if name.split(".")[0] not in sys.stdlib_module_names else set()
        if name not in found:
            found[name] = set().union(*map(libraries, early[name]))
        return found[name]

    found = {}
    for name, tree in modules.items():
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        early[name] = set(targets(tree.body))
        late[name] = {target for function in functions for target in targets(ast.walk(function))}
    assert not [
        (name, target)
        for name, deferred in late.items()
        for target in deferred
        if libraries(target) <= libraries(name)
    ]


@pytest.mark.parametrize(
    "command", ["--help", "generate --help", "presets", "key --rank 5 --paths 9"]
)
def test_light_commands_load_no_heavy_library(command):
    script = (
        f"import sys; from labyrinth.cli.main import run; assert run({command.split()}) == 0\n"
        "assert not {'numpy', 'numba', 'reportlab', 'PIL'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], env=environment(), capture_output=True)
    assert done.returncode == 0, done.stderr


def test_a_new_format_takes_one_line(cli, monkeypatch):
    def write(document, file):
        file.write(f"{document.title}: {document.sheets[0].width:g}".encode())

    monkeypatch.setitem(FORMATS, ".toy", Format(".toy", {"document": write}, ("title", "paper")))
    made = cli("maze --size 4x4 --title Toy --paper a5 -o x.toy")
    assert Path("x.toy").read_text() == "Toy: 148"
    assert made["secret_files"] == ["x.json", "x.key.txt", "x.key.toy"]
    assert "--ink red asks for what .toy cannot hold" in cli.refuses(
        "render x.json --ink red -o y.toy"
    )


@dataclass(frozen=True)
class RoadOptions:
    miles: int = option(3, whole_number(1, 9), "N", "How long the road is.")


@dataclass(frozen=True, eq=False)
class Road(Body):
    kind = "road"
    miles: int
    settings: dict = field(default_factory=dict)

    size = property(lambda self: (self.miles, 1))

    def identity(self):
        return bytes([self.miles])

    def fields(self):
        return {"miles": self.miles, "settings": self.settings}

    def solve(self):
        return Trip(self)

    def wording(self):
        return Wording("A road", "Go east.")

    def frame(self, style):
        ends = End("A", 0, 0.5, -1, 0), End("B", self.miles, 0.5, 1, 0)
        return Frame(np.ones((1, self.miles), bool), ends, segments([]), 0.1, 0.2, 1)

    def draw(self, style, line):
        return Drawing((Lines(self.corridors(style).segments, line),))

    def corridors(self, style):
        return Corridors(segments([(0, 0.5, self.miles, 0.5, 0)]), np.zeros((0, 2)))


@dataclass
class Trip(Solution):
    road: Road

    answer = property(lambda self: "E" * self.road.miles)
    figures = property(lambda self: {"moves": self.road.miles})

    def draw(self, style, line):
        return self.road.draw(style, line)

    def sketch(self, detail):
        return self.draw("line", detail)

    def line(self, label=0):
        return np.linspace((0, 0.5), (self.road.miles, 0.5), 50)

    def accepted(self):
        return {"route": self.answer}


def test_a_new_kind_takes_one_line(cli, monkeypatch):
    def draft(choices, plot):
        road = Road(choices.of(RoadOptions).miles)
        return Draft(road, lambda seed: road)

    def read(fields):
        return Road(fields["miles"], settings=fields["settings"])

    kind = Kind("road", "pave", "Make a road.", RoadOptions, draft, read, lambda *_: (3, 1))
    monkeypatch.setitem(KINDS, "road", kind)
    assert cli("pave --miles 5 -o x.pdf")["answer"] == cli("solve x.json")["answer"] == "EEEEE"
    assert "Go east." in pdf_text("x.pdf")
    assert cli("check x.json x.key.txt")["correct"]
    assert cli("render x.json --width 2m -o wall.svg")["width_mm"] == 2000
    cli("render x.json --origin 51,0 -o field.geojson")
    assert json.loads(Path("field.geojson").read_text())["features"][1]["properties"]["name"] == "B"
