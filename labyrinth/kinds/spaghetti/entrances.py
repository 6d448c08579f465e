"""Endpoints on a site, where only some of the edge will do and some places are asked for."""

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.spaghetti import boundary
from labyrinth.kinds.spaghetti.boundary import DX, DY, Boundary
from labyrinth.model.kind import Plot

_GATE_WEIGHT = 50.0


def capacity(plot: Plot) -> int:
    """The most paths that the outer edge holds."""
    if plot.may_end is None:
        return boundary.capacity(plot.inside)
    # The ports between two endpoints pair up, so endpoints alternate between odd and even ports.
    parity = np.flatnonzero(_edge(plot)[2]) % 2
    return (int(np.count_nonzero(np.diff(parity))) + 1) // 2


def roomy_capacity(plot: Plot) -> int:
    """The most paths that leave a U-turn between all endpoints, and none in a crevice."""
    if plot.may_end is None:
        return boundary.roomy_capacity(plot.inside)
    return int(np.count_nonzero(_edge(plot)[2])) // 6


def spread(plot: Plot, paths: int) -> Boundary:
    """Endpoints at the gates, and the rest evenly along the edge that is open to them."""
    if plot.may_end is None and not plot.gates:
        return boundary.spread(plot.inside, paths)
    if paths > (most := capacity(plot)) or not paths:
        raise LabyrinthError(
            f"The part of the edge where paths may end holds {most} of them, not {paths or 1}. "
            "Lower --paths, or leave more of the edge free."
        )
    if len(plot.gates) > 2 * paths:
        raise LabyrinthError(f"{paths} paths have too few ends for all the gates. Raise --paths.")
    (outer, *holes), marks, allowed = _edge(plot)
    along = np.cumsum(allowed) - 1
    ideal, weights = (
        (np.arange(2 * paths) + 0.5) * (along[-1] + 1) / (2 * paths),
        np.ones(2 * paths),
    )
    for gate in plot.gates:
        port = along[np.where(allowed, np.hypot(*(marks - gate).T), np.inf).argmin()]
        label = np.where(weights > 1, np.inf, np.abs(ideal - port)).argmin()
        ideal[label], weights[label] = port, _GATE_WEIGHT
    order = np.argsort(ideal, kind="stable")
    price = np.where(allowed, -boundary.openness_of(plot.inside, outer) / 2, np.inf)
    # Beside a gate, a port that is skipped counts as distance too.
    skipped = np.arange(len(outer)) - along
    anchors = skipped[np.searchsorted(along, ideal).clip(max=len(outer) - 1)]
    costs = [
        price + weights[n] * np.abs(along - ideal[n] + (weights[n] > 1) * (skipped - anchors[n]))
        for n in order
    ]
    places = _cheapest(costs)
    turning = np.concatenate([np.roll(np.delete(outer, places), -places[0]), *holes])
    return Boundary(plot.inside, outer[places], turning.reshape(-1, 2))


def _edge(plot: Plot) -> tuple[list[Array], Array, Array]:
    """The contours, where each outer port's mark would be, and whether it may be there."""
    rings = boundary.contours(plot.inside)
    sides = rings[0] & 3
    marks = Boundary(plot.inside, rings[0], rings[0]).midpoints(rings[0])
    marks += np.column_stack([DX[sides], DY[sides]]) / 2
    return rings, marks, plot.may_end(marks) if plot.may_end else np.ones(len(marks), bool)


def _cheapest(costs: list[Array]) -> Array:
    """A rising port for each label, each an odd number past the last, at the least cost."""
    totals = [costs[0]]
    for cost in costs[1:]:
        best = np.minimum.accumulate(totals[-1].reshape(-1, 2)).ravel()
        totals.append(cost + np.append(np.inf, best[:-1]))
    places = [int(totals[-1].argmin())]
    for total in totals[-2::-1]:
        places.append(places[-1] - 1 - 2 * int(total[places[-1] - 1 :: -2].argmin()))
    return np.array(places[::-1])
