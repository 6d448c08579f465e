"""Mazes that hold a figure: as their outer wall, as their route, and as paths seen from the air."""

import networkx as nx
import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

import labyrinth
from labyrinth.model.silhouette import read_figure
from tests.commands import saved
from tests.mazes.pixels import Sheet


def ring(size=(640, 400)):
    picture, (x, y) = Image.new("L", size, 255), np.divide(size, 2)
    ImageDraw.Draw(picture).ellipse((x - 160, y - 160, x + 160, y + 160), outline=0, width=60)
    return picture


@pytest.mark.parametrize("cells", ["square", "hex", "triangle", "polar"])
@pytest.mark.parametrize(("mask", "holes"), [("heart", 0), ("star", 0), ("text:OK", 1)])
def test_a_contour_leaves_no_sealed_sliver_and_no_leak(cli, cells, mask, holes):
    sheet = Sheet(cli, f"--cells {cells} --mask {mask} --contour --ends corners")
    assert (sheet.walls(), sheet.sealed_rooms()) == (2, holes)
    line = sheet.maze.solve().line()
    assert sheet.clearance(line) > 0.05
    assert np.allclose(line[[0, -1]], [(end.x, end.y) for end in sheet.maze.frame("line").ends])


def test_a_contour_is_the_figures_own_outline(cli):
    sheet = Sheet(cli, "--mask circle --size 15x15 --contour")
    turns = np.linspace(0, 2 * np.pi, 400)
    circle = 7.5 + 7.49 * np.column_stack([np.cos(turns), np.sin(turns)])
    assert 0.94 < sheet.ink[sheet.at(circle)].mean() < 0.99  # less its two gaps
    assert (
        np.hypot(*(np.argwhere(sheet.ink)[:, ::-1] - sheet.origin - 7.5 * sheet.scale).T).max()
        < 7.6 * sheet.scale
    )


@pytest.mark.parametrize(
    ("figure", "size"), [("heart", (28, 36)), ("text:OPEN", (95, 33)), (ring(), (64, 40))]
)
def test_the_route_fills_its_figure_and_nothing_shows_before(figure, size):
    wanted, turning, blind = read_figure(figure).cover(size) >= 0.5, [], []
    for seed in range(10):
        maze = labyrinth.maze(size, reveal=figure, seed=seed).body
        hits = wanted[tuple(maze.solve().route.T)]
        assert hits.mean() >= 0.8
        assert hits.sum() >= 0.8 * wanted.sum()
        assert nx.is_tree(nx.Graph(maze.graph()))
        turning.append(np.isin(maze.grid.openings, (3, 6, 9, 12)))
        blind.append(np.isin(maze.grid.openings, (1, 2, 4, 8)))
    for share in (np.mean(turning, axis=0), np.mean(blind, axis=0)):
        assert abs(share[wanted].mean() - share[~wanted].mean()) < 0.08


@pytest.mark.parametrize("cells", ["hex", "triangle", "polar"])
def test_the_route_fills_its_figure_on_any_cells(cells):
    for seed in range(2):
        maze = labyrinth.maze(cells=cells, reveal=ring((400, 400)), seed=seed).body
        graph = nx.Graph(maze.graph())
        route = set(nx.shortest_path(graph, *maze.end_cells()))
        radii = np.hypot(*(maze.centres_of(np.array(graph)) - np.divide(maze.size, 2)).T)
        wanted = abs(radii * 400 / min(maze.size) - 130) < 30
        used = np.array([cell in route for cell in graph])
        assert nx.is_tree(graph)
        assert (wanted & used).sum() >= 0.75 * max(wanted.sum(), used.sum())


def test_a_figure_gets_a_grid_on_which_it_can_be_read(cli):
    assert cli("maze --reveal text:HELLO -o a.json")["cols"] > 90
    advice = cli.refuses("maze --reveal text:HELLO --size 20x20 -o b.json")
    cli(f"maze --reveal text:HELLO --size {advice.split('--size ')[1].split()[0]} -o b.json")


def walked(features):
    """Points half a metre apart on the centre lines, and the graph that joins them."""
    lines = [
        shapely.geometry.shape(it["geometry"])
        for it in features
        if it["properties"]["kind"] == "centre line"
    ]
    lines = shapely.transform(
        shapely.get_parts(lines), lambda points: points * [111_319.5, 110_574.3]
    )
    points, owner = shapely.get_coordinates(shapely.segmentize(lines, 0.5), return_index=True)
    graph = nx.empty_graph(len(points))
    steps = [(n, n + 1) for n in np.flatnonzero(np.diff(owner) == 0)]
    # Where two lines cross, the nearest points of each may lie 0.25 m along both.
    near = KDTree(points).query_pairs(0.36)
    joins = [pair for pair in near if owner[pair[0]] != owner[pair[1]]]
    graph.add_weighted_edges_from(
        (a, b, np.hypot(*points[a] - points[b]) + 1e-9) for a, b in steps + joins
    )
    return shapely.multilinestrings(lines), points, nx.to_scipy_sparse_array(graph)


@pytest.mark.parametrize("figure", ["dog", "text:OK", "star"])
def test_an_aerial_maze_has_one_route_and_whole_walls(cli, figure):
    cli(
        f"maze --preset field --width 110m --height 85m --origin 0,0 "
        f"--aerial {figure} --seed a -o f.geojson"
    )
    maze, (lines, points, graph) = labyrinth.load("f.json"), walked(saved("f.geojson")["features"])
    assert nx.is_tree(nx.Graph(maze.graph()))
    cut = lines.buffer(0.75)
    assert (cut.geom_type, len(cut.interiors)) == ("Polygon", 0)
    # Paths nearer than a path and a wall are round one corner from each other.
    one, other = KDTree(points).query_pairs(2.98, output_type="ndarray").T
    assert np.isfinite(dijkstra(graph, limit=9)[one, other]).all()
    solution = maze.solve()
    assert maze.body.is_route(solution.answer)
    paths = shapely.multilinestrings(maze.corridors("chords").segments[:, :4].reshape(-1, 2, 2))
    assert shapely.dwithin(paths, shapely.points(solution.line()), 1e-3).all()
    assert len(labyrinth.solve(maze, method="wall").route) == len(solution.route)


@pytest.mark.parametrize("aerial", [None, "dog"])
def test_a_fields_route_is_long_and_goes_through_its_picture_however_near_the_ends(aerial):
    maze = labyrinth.maze(
        (44, 34), preset="field", aerial=aerial, start="0,20", goal="0,23", seed=1
    )
    line, paths = maze.solve().line(), maze.corridors("chords").segments
    share = shapely.LineString(line).length / np.hypot(*(paths[:, :2] - paths[:, 2:4]).T).sum()
    assert 0.18 < share < 0.35
    is_on_a_curve = (abs(line % 1 - 0.5) > 0.01).all(axis=1)
    assert not aerial or is_on_a_curve.mean() > 0.05


def test_paths_and_stakes_follow_the_true_outline(cli):
    ring().save("ring.png")
    cli("maze --preset field --size 64x40 --aerial ring.png --seed a -o f.csv")
    maze, turns = labyrinth.load("f.json"), np.linspace(0, 2 * np.pi, 500)
    paths = shapely.multilinestrings(maze.corridors("chords").segments[:, :4].reshape(-1, 2, 2))
    stakes = np.loadtxt("f.csv", delimiter=",", skiprows=1, usecols=(1, 2), encoding="utf-8-sig")
    spokes = np.hypot(*(stakes - (stakes.min(axis=0) + stakes.max(axis=0)) / 2).T) / 3
    for radius in (13.64, 8.54):  # The picture's 400 pixels lie on 34 cells, within a margin.
        circle = shapely.points(32.04 + radius * np.cos(turns), 20.04 + radius * np.sin(turns))
        assert shapely.dwithin(paths, circle, 0.08).mean() > 0.97
        assert np.count_nonzero(abs(spokes - radius) < 0.15) > 40


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("--contour", "--mask"),
        ("--contour --mask heart --weave 1", "Leave out --weave"),
        ("--contour --mask heart --style ribbon", "--style line"),
        ("--contour --mask heart --preset field", "Leave out --contour"),
        ("--aerial heart", "--layout field"),
        ("--aerial text:HARVEST --preset field --width 70m", "--path-width"),
        ("--aerial heart --reveal heart --preset field", "Leave out --aerial"),
        ("--reveal heart --braid 0.5", "Leave out --braid"),
        ("--reveal blank.png", "empty"),
    ],
)
def test_bad_input_is_refused_with_what_would_work(cli, line, remedy):
    Image.new("L", (9, 9), 255).save("blank.png")
    assert remedy in cli.refuses(f"maze {line}")
