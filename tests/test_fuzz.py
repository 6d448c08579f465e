"""Readers either succeed or raise LabyrinthError. The others are fuzzed beside their own tests."""

import json
import math
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import labyrinth
from labyrinth import LabyrinthError
from labyrinth.base import notes, units
from labyrinth.base.files import as_bytes
from labyrinth.base.options import Choices, declared, flag_name, offered
from labyrinth.formats import FORMATS, design_file
from labyrinth.jobs import load, publish, render
from labyrinth.jobs.book.options import BookOptions
from labyrinth.jobs.request import to_draw, to_make
from labyrinth.kinds import KINDS
from labyrinth.layout import DRAWING, LAYOUTS
from labyrinth.model.kind import Grain
from labyrinth.model.options import GridOptions

SAMPLES = Path(__file__).parent / "samples"
PARTS = (GridOptions, *(kind.options for kind in KINDS.values()), BookOptions, *DRAWING)
WORDS = st.lists(
    st.sampled_from(
        [
            *"0123 ,./-x%'\"#",
            "99999",
            "m",
            "ft",
            "in",
            "mm",
            "a4",
            "e",
            "nan",
            "all",
            "easy",
            "N",
            "٣",
            "\0",
        ]
    ),
    max_size=7,
).map("".join)
VALUES = st.recursive(
    st.one_of(
        st.none(),
        st.booleans(),
        st.integers(-2, 9),
        st.integers(),
        st.floats(),
        st.text(max_size=6),
        WORDS,
    ),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=6,
)


def mutate(data, value):
    """Replace or drop one part, at any depth."""
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 5)):
        place = data.draw(
            st.sampled_from(list(value) if isinstance(value, dict) else range(len(value)))
        )
        if data.draw(st.integers(0, 5)):
            value[place] = mutate(data, value[place])
        else:
            del value[place]
        return value
    if isinstance(value, str) and value and data.draw(st.booleans()):
        place = data.draw(st.integers(0, len(value) - 1))
        return value[:place] + data.draw(st.sampled_from("01234afNESW.é")) + value[place + 1 :]
    return data.draw(VALUES)


@pytest.mark.parametrize("name", ["spaghetti-v1", "message-v1", "maze-v1"])
@given(st.data())
def test_a_design_that_opens_can_be_solved_drawn_and_saved(name, data):
    text = json.dumps(mutate(data, json.loads((SAMPLES / f"{name}.json").read_text("utf-8"))))
    try:
        design = load.loads(text)
    except LabyrinthError:
        return
    again = load.loads(design_file.dumps(design).encode().decode())
    assert (again, again.solve().figures) == (design, design.solve().figures)
    try:
        assert design.solve().draw("line", 0.1).lines
    except LabyrinthError as error:
        assert "cannot be drawn" in str(error)


@given(st.text(max_size=30) | WORDS | VALUES)
def test_a_length_or_paper_that_parses_is_usable(value):
    with suppress(LabyrinthError):
        assert 0 < units.length(value) < math.inf
    with suppress(LabyrinthError):
        assert min(units.paper(value)[1:]) >= 30


@pytest.mark.parametrize("part", PARTS)
@given(st.data())
def test_any_value_sets_its_own_option_alone_or_is_refused_by_name(part, data):
    name = data.draw(st.sampled_from(sorted(declared(part))))
    try:
        options = Choices({name: data.draw(VALUES)}).of(part)
    except LabyrinthError as error:
        assert flag_name(name) in str(error)
    else:
        assert replace(options, **{name: getattr(part(), name)}) == part()


@given(
    st.dictionaries(
        st.sampled_from([*sorted(offered(*PARTS)), "preset", "section"]), VALUES | WORDS, max_size=3
    ),
    st.text(max_size=5),
)
def test_a_preset_is_refused_or_loses_no_key(tmp_path_factory, table, noise):
    path = tmp_path_factory.getbasetemp() / "fuzz.toml"
    text = "\n".join(f"{key} = {json.dumps(value)}" for key, value in table.items())
    path.write_text(text + (noise if len(noise) > 3 else ""), encoding="utf-8", errors="replace")
    try:
        request = to_make(KINDS["spaghetti"], {}, path, ".pdf")
        request.layout.grid(Grain(), None)
    except LabyrinthError:
        return
    written = tomllib.loads(path.read_text("utf-8-sig"))
    given = {name for name, value in written.items() if str(value).strip().lower() != "none"}
    applying = KINDS["spaghetti"].takes(*LAYOUTS[request.place].parts)
    assert given & applying.keys() <= request.values.keys()


LENGTHS = st.sampled_from([None, None, "1mm", "2cm", "30cm", "8ft", "20m"])


@given(
    st.sampled_from([labyrinth.generate, labyrinth.maze]),
    st.tuples(st.sampled_from([1, 2, 7, 40]), st.sampled_from([1, 2, 7, 40])),
    st.sampled_from(["page", "mural", "lawn"]),
    st.sampled_from([".pdf", ".dxf"]),
    st.fixed_dictionaries(
        {},
        optional={
            "width": LENGTHS,
            "height": LENGTHS,
            "pitch": LENGTHS,
            "paper": st.sampled_from(["40x40mm", "a6", "a0"]),
            "style": st.sampled_from(["line", "ribbon", "chords"]),
        },
    ),
)
def test_a_layout_that_accepts_a_design_can_draw_it(make, size, preset, suffix, flags):
    design = make(size, seed=1)
    try:
        request = to_draw(design, flags, preset, suffix)
        render.check(request, design)
    except LabyrinthError:
        return
    with notes.collected():
        drawn = publish.alone(request, design, suffix)
    key = render.key(request, design, design.solve(), FORMATS[".pdf"])
    assert drawn.rstrip().endswith(b"EOF")
    assert as_bytes(key).startswith(b"%PDF")
