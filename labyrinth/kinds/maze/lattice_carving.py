"""Carving a perfect maze in a lattice, and braiding it.

A tree is grown in `joined`, which holds for each cell its side towards the root.
"""

import math
from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.base.rng import below, permutation, uniforms
from labyrinth.geometry.lattice import Lattice
from labyrinth.kinds.maze.carving import unite
from labyrinth.kinds.maze.network import Network

_UNREACHED, _ROOT, _FRONTIER = -1, -2, -3
_WALK_A_CALL = 4_000_000  # Ctrl-C is heard only between calls.


class _Tree(NamedTuple):
    first: Array
    beyond: Array
    twin: Array
    joined: Array
    state: Array


def perfect(lattice: Lattice, algorithm: str, state: Array) -> Array:
    """For each side, whether it is open in a spanning tree of the kept cells."""
    opened, cells = np.zeros(len(lattice.cell), bool), np.flatnonzero(lattice.kept)
    scratch = np.full(len(lattice.kept), -1, np.int32)
    if algorithm == "kruskal":
        walls = lattice.walls()[0]
        _kruskal(lattice.cell, lattice.beyond, state, walls, scratch, opened)
        return _both_sides(lattice, opened)
    tree = _Tree(lattice.first, lattice.beyond, lattice.twin, scratch.copy(), state)
    root = int(cells[int(uniforms(state, 1)[0] * len(cells))])
    tree.joined[root] = _ROOT
    if algorithm in ("wilson", "aldous-broder"):
        walk, memo = _wilson if algorithm == "wilson" else _aldous_broder, np.array([0, root])
        while memo[0] < len(cells) - (walk is _aldous_broder):
            walk(tree, cells, scratch, memo)
    elif algorithm == "hunt-and-kill":
        _hunt_and_kill(tree, Network.of_lattice(lattice, lattice.beyond >= 0).by_distance(root))
    elif algorithm == "prim":
        _prim(tree, root, scratch)
    else:
        _grow(tree, root, scratch, algorithm == "growing-tree")
    opened[tree.joined[tree.joined >= 0]] = True
    return _both_sides(lattice, opened)


def round_a_court(lattice: Lattice, start: int, algorithm: str, state: Array) -> Array:
    """A perfect maze of rings whose centre has one door: as a goal, it would block any other."""
    rings = lattice.keeping(lattice.kept & (lattice.row > 0))
    if rings.pieces().max() != rings.kept.argmax():  # They meet only through the centre.
        return perfect(lattice, algorithm, state)
    opened = perfect(rings, algorithm, state)
    order = Network.of_lattice(lattice, opened).by_distance(start)
    farthest, doors = order[lattice.row[order] == 1][-1], slice(lattice.first[1])
    opened[doors] = lattice.beyond[doors] == farthest
    return _both_sides(lattice, opened)


def braided(lattice: Lattice, opened: Array, share: float, state: Array) -> Array:
    """Open a wall at a share of the dead ends, into another dead end if there is one."""
    opened, exits = opened.copy(), np.bitwise_count(Network.of_lattice(lattice, opened).exits)
    ends = np.flatnonzero(exits == 1)
    tree = _Tree(lattice.first, lattice.beyond, lattice.twin, exits.astype(np.int32), state)
    _cure(tree, opened, ends[permutation(state, len(ends))], math.ceil(share * len(ends)))
    return opened


def _both_sides(lattice: Lattice, opened: Array) -> Array:
    opened[lattice.twin[opened]] = True
    return opened


@inline
def _pick(tree: _Tree, cell: int, reached: bool) -> int:
    """A random side towards a cell that is in the tree, or is not; -1 if there is none."""
    chosen, count = -1, 0
    for side in range(tree.first[cell], tree.first[cell + 1]):
        if tree.beyond[side] >= 0:
            joined = tree.joined[tree.beyond[side]]
            if (joined >= 0 or joined == _ROOT) == reached:
                count += 1
                chosen = side if below(tree.state, count) == 0 else chosen
    return chosen


@inline
def _enter(tree: _Tree, side: int) -> int:
    cell: int = tree.beyond[side]
    tree.joined[cell] = tree.twin[side]
    return cell


@inline
def _any_side(tree: _Tree, cell: int) -> int:
    side: int = tree.first[cell] + below(tree.state, tree.first[cell + 1] - tree.first[cell])
    return side


@kernel
def _grow(tree: _Tree, root: int, active: Array, hops: bool) -> None:
    """Grow from the newest active cell (the backtracker) or, with hops, half the time from any."""
    active[0], oldest, end = root, 0, 1
    while oldest < end:
        hop = hops and below(tree.state, 2)
        index = oldest + below(tree.state, end - oldest) if hop else end - 1
        side = _pick(tree, active[index], False)
        if side >= 0:
            active[end] = _enter(tree, side)
            end += 1
        elif index == end - 1:
            end -= 1
        else:
            active[index] = active[oldest]
            oldest += 1


@kernel
def _prim(tree: _Tree, cell: int, frontier: Array) -> None:
    count = 0
    while True:
        for side in range(tree.first[cell], tree.first[cell + 1]):
            if tree.beyond[side] >= 0 and tree.joined[tree.beyond[side]] == _UNREACHED:
                frontier[count], tree.joined[tree.beyond[side]] = tree.beyond[side], _FRONTIER
                count += 1
        if not count:
            return
        index = below(tree.state, count)
        count -= 1
        cell, frontier[index] = frontier[index], frontier[count]
        tree.joined[cell] = _pick(tree, cell, True)


@kernel
def _hunt_and_kill(tree: _Tree, nearest_first: Array) -> None:
    """In this order, the first cell that is not yet reached always borders the tree."""
    for cell in nearest_first:
        if tree.joined[cell] == _UNREACHED:
            tree.joined[cell] = _pick(tree, cell, True)
            side = _pick(tree, cell, False)
            while side >= 0:
                side = _pick(tree, _enter(tree, side), False)


@kernel
def _wilson(tree: _Tree, cells: Array, left_by: Array, memo: Array) -> None:
    """`memo` holds how many of the cells are done, and the walker's place."""
    done, cell = memo[0], memo[1]
    for _ in range(_WALK_A_CALL):
        if tree.joined[cell] == _UNREACHED:
            left_by[cell] = _any_side(tree, cell)
            cell = tree.beyond[left_by[cell]] if tree.beyond[left_by[cell]] >= 0 else cell
            continue
        cell = cells[done]
        while left_by[cell] >= 0 and tree.joined[cell] == _UNREACHED:
            tree.joined[cell] = left_by[cell]
            cell = tree.beyond[left_by[cell]]
        while done < len(cells) and tree.joined[cells[done]] != _UNREACHED:
            done += 1
        if done == len(cells):
            break
        cell = cells[done]
    memo[0], memo[1] = done, cell


@kernel
def _aldous_broder(tree: _Tree, cells: Array, _: Array, memo: Array) -> None:
    """`memo` holds how many passages are carved, and the walker's place."""
    carved, cell = memo[0], memo[1]
    for _step in range(_WALK_A_CALL):
        side = _any_side(tree, cell)
        if tree.beyond[side] >= 0:
            cell = tree.beyond[side]
            if tree.joined[cell] == _UNREACHED:
                _enter(tree, side)
                carved += 1
                if carved == len(cells) - 1:
                    break
    memo[0], memo[1] = carved, cell


@kernel
def _kruskal(
    cell: Array, beyond: Array, state: Array, walls: Array, parents: Array, opened: Array
) -> None:
    for index in range(len(walls)):
        other = index + below(state, len(walls) - index)
        walls[index], walls[other] = walls[other], walls[index]
    for side in walls:
        opened[side] = unite(parents, cell[side], beyond[side])


@kernel
def _cure(tree: _Tree, opened: Array, dead_ends: Array, wanted: int) -> None:
    exits = tree.joined
    for cell in dead_ends:
        chosen, best = -1, -1
        for side in range(tree.first[cell], tree.first[cell + 1]):
            if wanted > 0 and exits[cell] == 1 and tree.beyond[side] >= 0 and not opened[side]:
                merit = below(tree.state, 1000) + 1000 * (exits[tree.beyond[side]] == 1)
                chosen, best = (side, merit) if merit > best else (chosen, best)
        if chosen >= 0:
            opened[chosen] = opened[tree.twin[chosen]] = True
            wanted -= 1 + (exits[tree.beyond[chosen]] == 1)
            exits[cell] += 1
            exits[tree.beyond[chosen]] += 1
