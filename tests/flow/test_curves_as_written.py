"""Flowing puzzles, read back from the files that were written."""

import json
import random
from pathlib import Path

import ezdxf
import networkx as nx
import numpy as np
import pytest
import shapely
from PIL import Image

import labyrinth
from labyrinth.geometry.web import Web
from labyrinth.jobs import flowing
from tests import oracles
from tests.commands import ROOT, saved
from tests.flow import figures, tracing
from tests.sites.earth import Local, random_field

DOOR = "--width 2.4m --height 1.4m --opening 1.4m 0m 0.5m 0.9m --pitch 9cm --bare"
PLACES = (
    "--size {cols}x{rows}",
    "--size {cols}x{rows} --paper 5x7in --art star@60,60,25,20",
    "--size 20x20 --mask heart",
    "--size 22x22 --mask {animal}",
    "--cells polar --rings 5",
    "--cells hex --size {cols}x{rows}",
    DOOR,
    f"{DOOR} --reach 1m",
)


def random_flags(seed, more):
    draws = random.Random(seed)
    place = PLACES[seed % len(PLACES)].format(
        cols=draws.randint(9, 18),
        rows=draws.randint(9, 18),
        animal=draws.choice(["cat", "fish", "frog", "rabbit"]),
    )
    return f"{place} {draws.choice(more)} --flow --seed {seed}"


def on_paper(made, points):
    return np.array(made["origin_mm"]) + made["tile_mm"] * points


@pytest.mark.parametrize("seed", range(2 * len(PLACES)))
def test_tracing_the_written_curves_gives_the_key(cli, seed):
    flags = random_flags(seed, ["", "", "--overpass 0", "--overpass 0.5", "--no-fair"])
    made = cli(f"generate {flags} -o x.svg")
    pairs, gaps = tracing.traced_pairs(tracing.read_svg("x.svg"))
    assert pairs == {frozenset(pair.split("-")) for pair in made["answer"].split()}
    if not made["loops"]:
        assert gaps == sum(row.count("3") for row in saved("x.json")["tiles"])


@pytest.mark.parametrize("seed", range(len(PLACES)))
def test_a_mazes_route_is_the_one_way_between_its_written_walls(cli, seed):
    flags = random_flags(seed, ["", "--algorithm prim", "--algorithm wilson"])
    made = cli(f"maze {flags} --ends border -o x.svg")
    walls = shapely.get_parts(tracing.ink_of(tracing.read_svg("x.svg")))
    route = shapely.LineString(on_paper(made, labyrinth.solve("x.json").line()))
    assert not shapely.intersects(route, walls).any()
    # A third piece of wall would have a way on each side of it, and a hole would be sealed off.
    assert len(walls) == 2
    holes = [hole for it in walls for hole in it.interiors if shapely.Polygon(hole).area > 1]
    assert len(holes) <= 2 * ("--mask" in flags)  # the animal's eyes


@pytest.mark.parametrize("seed", range(6))
def test_a_flowing_field_keeps_its_widths_and_its_puzzle(cli, seed):
    here, field = Local(), random_field(np.random.default_rng(seed), 5_000)
    command = ("generate", "maze", "maze --algorithm prim")[seed % 3]
    line = f"{command} --boundary {here.write(field)} --path-width 1.2m --wall-width 2m --flow"
    made = cli(f"{line} --seed {seed} -o x.geojson")
    cut, doors = here.whole("x.geojson", "corridor"), here.read("x.geojson", "entrance")
    assert cut.difference(field).area < 0.1
    assert all(field.exterior.distance(at) < 0.01 for at in doors.values())
    assert all(cut.distance(pond) > 1.97 for pond in field.interiors)
    # Widened by less than half a wall, no two paths meet.
    for parts in (shapely.get_parts(cut), shapely.get_parts(cut.buffer(0.98))):
        ends = [{name for name, at in doors.items() if it.distance(at) < 0.1} for it in parts]
        wanted = made["answer"].split() if "paths" in made else ["Start-Finish"]
        assert sorted(map(sorted, ends)) == sorted(sorted(it.split("-")) for it in wanted)
        assert not any(shapely.Polygon(hole).area > 0.05 for it in parts for hole in it.interiors)
    if "paths" not in made:
        paths = shapely.union_all(
            list(here.read("x.geojson", "centre line").values()), grid_size=0.01
        )
        lines = shapely.get_parts(shapely.line_merge(paths))
        assert nx.is_tree(nx.Graph((it.coords[0], it.coords[-1]) for it in lines))


def test_a_path_flows_through_the_neck_between_a_pond_and_the_edge(cli):
    here, field = Local(), random_field(np.random.default_rng(250), 2_000)
    site = f"--preset field --boundary {here.write(field)}"
    cli(f"maze {site} --ends border --flow --seed 250 -o x.geojson")
    assert here.whole("x.geojson", "corridor").difference(field).area < 0.1


@pytest.mark.parametrize("animal", ["cat", "dove"])
def test_ends_in_a_figures_slits_have_room_for_labels(cli, animal):
    made = cli(f"generate --mask {animal} --flow --seed 1 -o x.svg")
    assert len(tracing.read_svg("x.svg").labels) == 2 * made["paths"]


def test_a_fields_picture_stays_as_it_was_cut(cli):
    flags = "--width 150m --height 90m --origin 48,11 --aerial text:LIL --flow --seed 1"
    cli(f"maze --preset field {flags} -o x.json")
    design = labyrinth.load("x.json")
    letters = design.body.corridors("line").picture[:, :2]
    paths = design.corridors("line").segments[:, :4].reshape(-1, 2, 2)
    assert shapely.distance(shapely.multilinestrings(paths), shapely.points(letters)).max() < 0.06


@pytest.mark.parametrize("name", figures.CASES)
def test_the_curves_meet_their_figures(name):
    found = figures.of_case(name, seed=0)
    assert [figure for figure in found if not figures.is_met(figure, found[figure])] == []


def test_lines_fill_a_masks_outline_and_stay_inside_it(cli):
    oracles.draw_mask("disc.png", (600, 600), ("ellipse", (0, 0, 599, 599), True))
    made = cli("generate --size 24x24 --mask disc.png --flow --seed 1 -o x.svg")
    disc = shapely.Point(on_paper(made, np.array([12, 12]))).buffer(12 * made["tile_mm"], 64)
    ink = tracing.ink_of(tracing.read_svg("x.svg"))
    assert disc.contains(ink)
    near = disc.exterior.intersection(ink.buffer(0.8 * made["tile_mm"]))
    assert near.length > 0.75 * disc.exterior.length


def test_one_pen_draws_a_picture_by_crowding(cli):
    portrait = ROOT / "docs/pictures/portrait.jpg"
    flags = f"--size 40x50 --tone {portrait} --plotter --line-width 0.3mm --bare --seed 1"
    made = cli(f"generate {flags} --flow -o x.pdf")
    (left, top), (right, bottom) = (4 * on_paper(made, np.array([(0, 0), (40, 50)]))).astype(int)
    plot = oracles.raster("x.pdf", 0, 4)[top:bottom, left:right].astype(float)
    assert figures.likeness(plot, Image.open(portrait), 4 * made["tile_mm"]) > 0.8


def test_the_design_holds_the_curves_in_few_arcs(cli, monkeypatch):
    cli("generate --size 12x14 --flow --seed 1 -o x.svg")
    monkeypatch.delattr(flowing, "relaxed")
    cli("render x.json -o y.svg")
    assert Path("y.svg").read_bytes() == Path("x.svg").read_bytes()
    assert len(tracing.read_svg("x.svg").segments) < 2 * (2 * 12 * 14)
    cli("render x.json -o x.dxf")
    lines = ezdxf.readfile("x.dxf").modelspace().query("LWPOLYLINE[layer=='1 lines']")
    assert np.mean([bulge != 0 for it in lines for (bulge,) in it.get_points("b")]) > 0.5


def test_the_drawn_order_follows_no_path(cli):
    cli("generate --flow --seed 1 -o x.svg")
    segments = tracing.read_svg("x.svg").segments
    tips = np.array([(it[0], it[-1]) for it in segments])
    assert (abs(tips[1:, :, None] - tips[:-1, None]).min(axis=(1, 2)) < 0.05).mean() < 0.05


def test_line_and_crossings_follow_the_written_curves(cli):
    made = cli("generate --size 10x10 --flow --seed 1 -o x.svg")
    solution, ink = labyrinth.solve("x.json"), tracing.ink_of(tracing.read_svg("x.svg"))
    crossings = on_paper(made, np.array([it[:2] for it in solution.crossings()]))
    assert shapely.contains_xy(ink, *crossings.T).all()
    covered = ink | shapely.multipoints(crossings).buffer(0.5 * made["tile_mm"])
    for label, _ in solution.pairs:
        assert shapely.contains_xy(covered, *on_paper(made, solution.line(label)).T).all()


def test_curves_of_another_puzzle_are_refused(cli):
    for seed in (1, 2):
        cli(f"generate --size 8x8 --flow --seed {seed} -o {seed}.json")
    Path("x.json").write_text(json.dumps(saved("1.json") | {"flow": saved("2.json")["flow"]}))
    assert "not those of its puzzle" in cli.refuses("render x.json -o x.pdf")


def test_curves_that_fail_the_check_are_never_written(cli, monkeypatch):
    relaxed, spoilt = flowing.relaxed, [1, 2]

    def crossed(*arguments):
        web = relaxed(*arguments)
        if not spoilt:
            return web
        segments = web.segments.copy()
        joint = web.firsts[web.counts.argmax()] + spoilt.pop()
        segments[joint - 1, 2:4] = segments[joint, 0:2] = 8 - segments[joint, 0:2].round()
        return Web(segments, web.counts)

    monkeypatch.setattr(flowing, "relaxed", crossed)
    made = cli("generate --size 8x8 --flow --seed 1 -o x.svg")
    assert not spoilt
    pairs, _ = tracing.traced_pairs(tracing.read_svg("x.svg"))
    assert pairs == {frozenset(pair.split("-")) for pair in made["answer"].split()}
    spoilt += [1] * 99
    assert "run into each other" in cli.refuses("generate --size 8x8 --flow --seed 1 -o y.svg")


@pytest.mark.parametrize(
    "line",
    [
        "generate --message HELLO --style ribbon --palette navy,crimson -o x.pdf",
        "generate --icons dog,cat,bone -o x.html",
        "generate --size 30x30 --reveal heart -o x.png --dpi 40",
        "maze --size 12x12 --weave 0.5 -o x.html",
        "maze --size 20x20 --reveal heart -o x.pdf",
        "maze --cells triangle --size 12x12 --icons dog,bone -o x.pdf",
        "maze --mask elephant --difficulty child --contour -o x.pdf",
        f"generate {DOOR} --outlines --panels a1 -o x.pdf",
    ],
)
def test_it_goes_with_the_other_options_and_changes_no_puzzle(cli, line):
    flowed = cli(f"{line} --flow --seed 1")
    design = labyrinth.load("x.json")
    tiled = {name: it for name, it in saved("x.json").items() if name not in ("flow", "stamp")}
    Path("tiled.json").write_text(json.dumps(tiled))
    assert design.flow
    assert labyrinth.solve("tiled.json").sha256 == flowed["sha256"]
    assert labyrinth.solve("tiled.json").line().tolist() != design.solve().line().tolist()


def test_crossings_half_way_between_two_stored_places_stay_whole():
    """Large puzzles have many such, since beads move in single precision."""
    nodes = 5 * np.arange(200) * (1 + 1j) + complex(1, 3) / 64
    arms = 1j ** np.arange(4) * np.exp(1j * np.arange(200))[:, None]
    points = nodes[:, None, None] + arms[..., None] * [1.3 + 0.9j, 0.8 + 0.1j, 0]
    points[:, ::2] = points[:, ::2, ::-1].copy()  # Half of the stretches begin there.
    web = Web.through(points.ravel(), np.full(800, 2)).rounded()
    assert web.fitted(np.ones(1600)).is_like(web, np.ones(800, bool))
