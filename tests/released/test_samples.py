"""Every stored design opens whole."""

from pathlib import Path

import pytest

import labyrinth
from tests.commands import ROOT, saved

SAMPLES = ROOT / "tests/samples"
DESIGNS = sorted(it.name for it in SAMPLES.glob("*.json") if saved(it)["format"] == "labyrinth")
THIRD = [line.split() for line in (SAMPLES / "designs-v3.txt").read_text().splitlines()]


@pytest.mark.parametrize("name", DESIGNS)
def test_a_sample_is_drawn_and_saved_as_the_same_puzzle(cli, name):
    design = labyrinth.load(SAMPLES / name)
    labyrinth.save(design, "x.svg")
    assert "<path" in Path("x.svg").read_text("utf-8")
    assert labyrinth.load("x.json") == design


@pytest.mark.parametrize(("name", "puzzle_id", "sha256"), THIRD)
def test_version_3_keeps_its_answer_its_job_and_its_curves(cli, name, puzzle_id, sha256):
    design = labyrinth.load(SAMPLES / name)
    assert (design.id, str(design.solve().sha256)) == (puzzle_id, sha256)
    labyrinth.save(design, "x.json")
    assert saved("x.json") | {"stamp": ""} == saved(SAMPLES / name) | {"stamp": ""}
