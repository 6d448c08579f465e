"""A cached kernel is compiled again when, and only when, what it was compiled from changes."""

import importlib
import os
import sys
from pathlib import Path

import pytest

from labyrinth.base import jit

FILES = {
    "far.py": """
import numpy as np
from labyrinth.base.jit import inline

STEP, UNUSED = 1, 5
TABLE = np.array([10, 20])

@inline
def deep(x, more=100):
    return x + STEP + more

@inline
def idle(x):
    return x + UNUSED
""",
    "near.py": """
from typing import NamedTuple
from far import deep
from labyrinth.base.jit import inline

class Pair(NamedTuple):
    left: int; right: int

@inline
def helper(x):
    return deep(x) * 1
""",
    "top.py": """
import far
from near import helper
from labyrinth.base.jit import kernel

@kernel
def total(pair):
    return helper(pair.left) + far.TABLE[1]  # a comment
""",
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Imports the files afresh, and gives the kernel's result and whether it was compiled."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(jit._STORE.locator, "get_cache_path", os.getcwd)
    for name, source in FILES.items():
        Path(name).write_text(source)

    def run():
        top, near, _ = modules = list(map(importlib.import_module, ("top", "near", "far")))
        result = top.total(near.Pair(1000, 2000))
        for module in modules:
            del sys.modules[module.__name__]
        return result, bool(top.total.stats.cache_misses)

    assert run() == (1121, True)
    return run


def edit(name, old, new):
    source = Path(name).read_text()
    assert old in source
    Path(name).write_text(source.replace(old, new))


def test_each_change_that_matters_compiles_again(run):
    for *change, result in [
        ("far.py", "x + STEP", "x - STEP", 1119),
        ("far.py", "= 1, 5", "= 2, 5", 1118),
        ("far.py", "more=100", "more=200", 1218),
        ("far.py", "[10, 20]", "[10, 30]", 1228),
        ("near.py", "* 1", "* 2", 2426),
        ("near.py", "left: int; right: int", "right: int; left: int", 4426),
    ]:
        edit(*change)
        assert run() == (result, True)
    assert len(list(Path().glob("*.nbc"))) == 1


def test_other_edits_compile_nothing(run):
    edit("far.py", "= 1, 5", "= 1, 6")
    edit("far.py", "x + UNUSED", "x * UNUSED")
    edit("top.py", "import far", "\n\nimport far")
    edit("top.py", "a comment", "another")
    assert run() == (1121, False)


def test_a_damaged_file_is_compiled_again_and_mended(run):
    (path,) = Path().glob("*.nbc")
    whole = path.read_bytes()
    for damaged in (b"", whole[:500], whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:]):
        path.write_bytes(damaged)
        assert run() == (1121, True)
        assert run() == (1121, False)
