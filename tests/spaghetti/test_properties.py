import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage

import labyrinth
from labyrinth.formats import design_file
from labyrinth.geometry.curves import flattened
from labyrinth.jobs import load
from labyrinth.kinds.spaghetti import boundary
from labyrinth.kinds.spaghetti.design import Spaghetti
from labyrinth.kinds.spaghetti.generate import generate_spaghetti
from labyrinth.kinds.spaghetti.options import SpaghettiOptions
from labyrinth.model.design import Design
from tests.oracles import trace
from tests.spaghetti.shapes import spread

SHARES = st.sampled_from([0, 0.01, 1 / 3, 0.7, 1])
SIZES = st.one_of(
    st.tuples(st.integers(1, 14), st.integers(1, 14)),
    st.tuples(st.just(1), st.integers(1, 300)),
    st.tuples(st.integers(1, 300), st.just(1)),
)


@st.composite
def shapes(draw):
    specks = draw(arrays(bool, st.tuples(st.integers(1, 7), st.integers(1, 7))))
    specks[0, 0] = True
    blobs = ndimage.label(np.kron(specks, np.ones((draw(st.integers(1, 3)),) * 2)))[0]
    return boundary.close_slots(blobs == 1)


def assert_sound(design, loops_allowed=False):
    text = design_file.dumps(design)
    answer, lengths, loops = trace(json.loads(text))
    solution = labyrinth.solve(design)
    assert (solution.answer, list(solution.lengths), solution.loops) == (answer, lengths, loops)
    assert loops_allowed or loops == 0
    assert design_file.dumps(load.loads(text)) == text


@given(
    SIZES,
    st.data(),
    SHARES,
    st.text("ab1", max_size=4),
    st.sampled_from(["merge", "keep", "erase"]),
)
def test_the_key_equals_an_independent_trace(size, data, share, seed, loops):
    paths = data.draw(st.one_of(st.just("all"), st.integers(1, sum(size))))
    exponent = data.draw(st.sampled_from([1e-300, 0.5, 1, 3, 1e300]))
    design = labyrinth.generate(
        size, paths=paths, overpass=share, seed=seed, loops=loops, exponent=exponent, effort=0.1
    )
    assert design.size == size
    assert design.paths == (sum(size) if paths == "all" else paths)
    assert share or not design.body.has_overpasses
    assert_sound(design, loops != "merge")


@given(shapes(), st.data(), SHARES)
def test_any_shape_is_drawn_as_lines_that_join_the_right_ends(inside, data, share):
    edge = spread(inside, data.draw(st.integers(1, len(boundary.contours(inside)[0]) // 2)))
    blank, options = (
        Spaghetti(inside * np.uint8(1), edge),
        SpaghettiOptions(overpass=share, effort=0.1),
    )
    design = Design(generate_spaghetti(blank, [edge], options, None, "en", "seed"))
    assert_sound(design)
    outside = ndimage.label(np.pad(~inside, 1, constant_values=True))[0] == 1
    steps = {"N": (0, 1), "S": (2, 1), "W": (1, 0), "E": (1, 2)}
    for row, col, side in design.body.fields()["endpoints"]:
        assert outside[row + steps[side][0], col + steps[side][1]]
    for style in ("line", "chords"):
        assert drawn_pairs(design, style) == labyrinth.solve(design).answer


def drawn_pairs(design, style):
    """The pairing that the centre lines show, by which segments meet."""
    from networkx import MultiGraph, connected_components

    graph = MultiGraph()
    for x0, y0, x1, y1, _ in flattened(design.corridors(style).segments, 1).round(6).tolist():
        graph.add_edge((x0, y0), (x1, y1))
    assert max(degree for _, degree in graph.degree) <= 2
    labels = {(round(e.x, 6), round(e.y, 6)): int(e.label) for e in design.frame(style).ends}
    pairs = sorted(
        sorted(labels[p] for p in part if p in labels) for part in connected_components(graph)
    )
    return " ".join(f"{a}-{b}" for a, b in pairs)


@given(SIZES.filter(lambda size: min(size) > 1), st.data())
def test_endpoints_run_clockwise_and_evenly_from_the_top_left(size, data):
    cols, rows = size
    paths = data.draw(st.integers(1, cols + rows))
    ring = [[0, c, "N"] for c in range(cols)] + [[r, cols - 1, "E"] for r in range(rows)]
    ring += [[rows - 1, c, "S"] for c in range(cols)][::-1] + [[r, 0, "W"] for r in range(rows)][
        ::-1
    ]
    edge = spread(np.ones((rows, cols), bool), paths)
    endpoints = Spaghetti(edge.inside * np.uint8(1), edge).fields()["endpoints"]
    gaps = np.diff([*map(ring.index, endpoints), len(ring)])
    assert endpoints[0] == [0, 0, "N"]
    assert gaps.min() > 0
    assert gaps.max() - gaps.min() <= 2
