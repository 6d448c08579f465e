"""A figure's own smooth outline as a maze's outer wall.

The lines of the cells beyond the rim cut the ground between the rim and the outline into scraps.
Each scrap is opened to one neighbour, so none is sealed off and none lets anyone round a wall.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from scipy.sparse import csgraph, csr_array
from shapely.ops import substring

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry import curves, outlines, regions
from labyrinth.geometry.lattice import xy
from labyrinth.geometry.regions import Region
from labyrinth.kinds.maze.network import Network
from labyrinth.model.drawing import End, Frame

_CORE = 0.22  # Cells that stick out of the figure are kept, but for this much.
_BRIDGE = 0.5  # Those that stick out farther are kept whole.
_ROUNDING = 0.1
_WIDEST_GAP = 0.95
_NECK = 0.15
_FRINGE = 0.6
_TRUE_TO = 0.004  # grid units
_FLOOR, _OUTSIDE = 0, 1  # Faces are these two, and then the scraps.


@dataclass(frozen=True, eq=False)
class Contour:
    region: Region
    outline: Array  # less its gaps
    stubs: Array  # LineStrings, of the walls between the rim and the outline
    ends: tuple[End, ...]  # without their labels
    leads: tuple[Array, ...]  # for each end, the points from its door out to the outline

    def framed(self, frame: Frame, style: str) -> Frame:
        if style != "line":
            raise LabyrinthError(
                "A maze with --contour is drawn as walls. Use --style line, on a page or a wall."
            )
        x, y = np.meshgrid(np.arange(frame.cols) + 0.5, np.arange(frame.rows) + 0.5)
        rim = regions.outline(self.region.segmentize(0.2))
        ends = (
            replace(ours, label=end.label) for ours, end in zip(self.ends, frame.ends, strict=True)
        )
        inside = shapely.contains_xy(self.region.buffer(-0.3), x, y)
        return replace(frame, inside=inside, ends=tuple(ends), rim=rim)

    def round(self, inner_walls: Array) -> Array:
        """All the walls. Short stubs that end in the open would fringe the outline, so they go."""
        drawn, stubs = (
            np.concatenate([_clipped(inner_walls, self.region), self.outline]),
            self.stubs,
        )
        firm = shapely.STRtree(_each(drawn))
        while True:
            tips = shapely.get_point(stubs[:, None], [0, -1]).ravel()
            met = np.bincount(
                shapely.STRtree(stubs).query(tips, "dwithin", 1e-5)[0], minlength=len(tips)
            )
            met[firm.query(tips, "dwithin", 1e-4)[0]] += 1
            is_fringe = (met.reshape(-1, 2).min(axis=1) < 2) & (shapely.length(stubs) < _FRINGE)
            if not is_fringe.any():
                return np.concatenate([drawn, regions.segments_of(stubs)])
            stubs = stubs[~is_fringe]

    def led_out(self, route: Array) -> Array:
        """A route between doors, carried on to the outline."""
        way_in, way_out = self.leads[0][::-1], self.leads[-1]
        doors = route[:, :4].reshape(-1, 2)
        is_whole = np.isclose(doors, way_in[-1]).all(axis=1).any()
        return np.concatenate(
            [curves.polyline(way_in[: None if is_whole else 0]), route, curves.polyline(way_out)]
        )


def recorded(figure: Region, network: Network, nodes: Array, size: tuple[int, int]) -> str:
    """A figure's outline as WKT, with room for all the passages between these nodes."""
    left, reached = network.steps(nodes)
    ways = np.stack([xy(network.places(it[left < reached])) for it in (left, reached)], 1)
    outline = (outlines.widened(figure, ways) & shapely.box(0, 0, *size)).buffer(0)
    return str(shapely.to_wkt(shapely.set_precision(outline.simplify(_TRUE_TO), 0.001), 3))


def check_size(cells: int) -> None:
    if cells > limits.MAX_OUTLINED_TILES:
        raise LabyrinthError(
            f"--contour is limited to {limits.MAX_OUTLINED_TILES:,} cells. Use a smaller --size."
        )


def fitted(wkt: str, rim: Array, beyond: Array, ends: Sequence[End]) -> Contour:
    """An outline fitted round a floor, given as `Floor.surroundings`, with a gap for each end."""
    figure = shapely.from_wkt(wkt)
    floor = shapely.build_area(shapely.multilinestrings(_each(rim)))
    core = floor.buffer(-_CORE - _ROUNDING).buffer(_ROUNDING)
    bridges = floor.difference(figure.buffer(_BRIDGE)).buffer(2 * _BRIDGE)
    parts = shapely.get_parts(figure | core | (bridges & floor.buffer(-0.02)))
    region = shapely.multipolygons(parts[shapely.intersects(parts, core)])
    shapely.prepare([region, floor])
    sides = _each(np.concatenate([rim, beyond]))
    sides = sides[shapely.intersects(region, sides)]
    # Ink would close a narrow neck, so it is closed here, and each side of it gets its own door.
    necks = shapely.shortest_line(sides, region.boundary)
    necks = necks[(shapely.length(necks) > 1e-4) & (shapely.length(necks) < _NECK)]
    edges = shapely.get_parts(shapely.union_all([*sides, *necks, region.boundary], grid_size=1e-6))
    faces, widths = _faces_beside(edges, region, floor), shapely.length(edges)
    middles = shapely.line_interpolate_point(edges, 0.5, normalized=True)
    shells = shapely.multilinestrings(shapely.get_exterior_ring(shapely.get_parts(region)))
    may_open = (faces != _OUTSIDE).all(axis=1) | shapely.dwithin(shells, middles, 1e-4)
    drawn, reached = faces[:, 0] != faces[:, 1], {_OUTSIDE, _FLOOR}
    placed, leads, jambs = [], [], []
    for end in ends:
        lead, door = [(end.x, end.y)], shapely.Point(end.x, end.y)
        radius = 0.48 * sides[shapely.distance(sides, door).argmin()].length
        if not (end.dx or end.dy):
            pass
        elif shells.distance(door) < 0.6 * radius or not region.contains(door):
            cut = shapely.dwithin(edges, door, radius)  # The outline runs through the door itself.
            edges[cut] = shapely.difference(edges[cut], door.buffer(radius))
            reached.update(faces[cut].ravel().tolist())
            end = _squared(end, region, radius)
        else:
            first = int(np.nanargmin(shapely.distance(edges, door)))
            way = _way_out(faces, first, widths * may_open, reached)
            drawn[way] = False
            lead += shapely.get_coordinates(middles[way[1:]]).tolist()
            end, posts = _gap(end, edges[way[-1]], region, lead)
            jambs += posts
        placed.append(end)
        leads.append(np.array(lead))
    drawn[_doors_to_scraps(faces, widths, reached)] = False
    is_outer, drawn = (faces == _OUTSIDE).any(axis=1), drawn & ~shapely.is_empty(edges)
    outer = shapely.multilinestrings(shapely.get_parts([*edges[drawn & is_outer], *jambs]))
    outline = regions.segments_of(shapely.get_parts(shapely.line_merge(outer)))
    walls = outline, shapely.get_parts(edges[drawn & ~is_outer])
    return Contour(region, *walls, tuple(placed), tuple(leads))


def clear_of(lines: Array, ends: Sequence[End], radius: float) -> Array:
    """Lines that leave room for the letters of these ends."""
    discs = shapely.multipoints([(end.x, end.y) for end in ends]).buffer(radius)
    each = _each(lines)
    hit = shapely.intersects(discs, each)
    return _replaced(lines, hit, shapely.difference(each[hit], discs))


def _clipped(lines: Array, region: Region) -> Array:
    each = _each(lines)
    hit = ~shapely.contains(region, each)
    return _replaced(lines, hit, shapely.intersection(each[hit], region))


def _replaced(lines: Array, hit: Array, remains: Array) -> Array:
    """Those that are not hit stay true arcs."""
    return np.concatenate([lines[~hit], regions.segments_of(shapely.get_parts(remains))])


def _each(lines: Array) -> Array:
    """A LineString for each segment."""
    lines = lines.round(6)
    each: Array = shapely.linestrings(lines[:, :4].reshape(-1, 2, 2))
    bent = lines[lines[:, 4] != 0]
    centres = curves.arc_centres(bent) @ [1, 1j]
    turns = 1j ** np.outer(bent[:, 4], np.linspace(0, 1, 7))
    points = xy(centres[:, None] + (bent[:, :2] @ [1, 1j] - centres)[:, None] * turns)
    points[:, 0], points[:, -1] = bent[:, 0:2], bent[:, 2:4]
    each[lines[:, 4] != 0] = shapely.linestrings(points)
    return each


def _faces_beside(edges: Array, region: Region, floor: Region) -> Array:
    """For each edge, what lies on either side: the outside, the cells, or a scrap's number."""
    faces = shapely.get_parts(shapely.polygonize(edges))
    within = shapely.point_on_surface(faces)
    numbers = np.where(shapely.contains(floor, within), _FLOOR, 2 + np.arange(len(faces)))
    numbers[~shapely.contains(region, within)] = _OUTSIDE
    edge, face = shapely.STRtree(faces).query(edges, "covered_by")
    beside = np.full((len(edges), 2), _OUTSIDE)
    beside[edge, np.append(0, edge[1:] == edge[:-1])] = numbers[face]
    return beside


def _joins(faces: Array, widths: Array, closed: set[int]) -> tuple[csr_array, dict[Any, int]]:
    """The faces as a graph in which narrow edges cost most, and the widest edge of each pair."""
    usable = (widths > 0) & (faces[:, 0] != faces[:, 1]) & ~np.isin(faces, [*closed]).any(axis=1)
    by_width = np.flatnonzero(usable)[np.argsort(widths[usable], kind="stable")]
    widest = {frozenset(faces[edge].tolist()): edge for edge in by_width.tolist()}
    edges, count = list(widest.values()), max(faces.max(), _OUTSIDE) + 1
    pairs = tuple(faces[edges].T.astype(np.int32))
    return csr_array((widths[edges] ** -3, pairs), shape=(count, count)), widest


def _way_out(faces: Array, door: int, widths: Array, reached: set[int]) -> list[int]:
    """The edges from a door to the outside, by the widest way through scraps not yet reached."""
    graph, widest = _joins(faces, np.minimum(widths, _WIDEST_GAP), reached - {_OUTSIDE})
    _, onward = csgraph.dijkstra(graph, directed=False, indices=_OUTSIDE, return_predecessors=True)
    way, face = [door], int(faces[door].max())
    while face != _OUTSIDE:
        if onward[face] < 0:
            raise LabyrinthError("The contour leaves no way out at an end. Move --start or --goal.")
        reached.add(face)
        way.append(widest[frozenset((face, onward[face]))])
        face = int(onward[face])
    return way


def _gap(
    end: End, edge: Region, region: Region, lead: list[tuple[float, float]]
) -> tuple[End, list[Region]]:
    """The end in the middle of this part of the outline, and what stays of that part."""
    spare = (edge.length - _WIDEST_GAP) / 2
    posts = [substring(edge, at, at + spare) for at in (0, edge.length - spare) if spare > 0]
    along = complex(*np.subtract(edge.coords[-1], edge.coords[0]))
    place, heading = complex(*lead[-1]), 1j * along / abs(along)
    ahead = place + 0.02 * heading
    heading *= -1 if shapely.contains_xy(region, ahead.real, ahead.imag) else 1
    return replace(end, x=place.real, y=place.imag, dx=heading.real, dy=heading.imag), posts


def _squared(end: End, region: Region, radius: float) -> End:
    """The end, facing straight out through the gap that its door cuts in the outline."""
    door = shapely.Point(end.x, end.y)
    posts = shapely.get_coordinates(region.boundary & door.buffer(radius).exterior) @ [1, 1j]
    if len(posts) != 2:
        return end
    heading = 1j * (posts[1] - posts[0]) / abs(posts[1] - posts[0])
    heading *= -1 if heading.real * end.dx + heading.imag * end.dy < 0 else 1
    return replace(end, dx=float(heading.real), dy=float(heading.imag))


def _doors_to_scraps(faces: Array, widths: Array, reached: set[int]) -> list[int]:
    """The widest edges that give each scrap exactly one way to what is already reached."""
    merged = np.where(np.isin(faces, [*reached - {_OUTSIDE}]), _FLOOR, faces)
    graph, widest = _joins(merged, widths, {_OUTSIDE})
    tree = csgraph.minimum_spanning_tree(graph)
    return [widest[frozenset(pair)] for pair in np.transpose(tree.nonzero()).tolist()]
