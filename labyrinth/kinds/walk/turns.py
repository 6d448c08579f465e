"""Where the path turns in a labyrinth of the Chartres family.

Four axes cut the circuits into quarters. Circuits count from 1 at the outside; 0 is the world and
one past the last is the centre. A plan has five rows, clockwise: the left of the entrance, the
three other axes, and the right of the entrance. Each row divides its circuits into blocks. In a
block of 1 the path goes straight on. In any other it passes between the first circuit and the
last, and turns back between each pair that those two enclose.
"""

import random
from collections.abc import Iterator
from itertools import accumulate, pairwise

Turns = tuple[tuple[int, ...], ...]

CHARTRES: Turns = (
    (6, 6),
    (1, 2, 1, 2, 1, 2, 1, 1),
    (2, 1, 2, 1, 2, 1, 2),
    (1, 1, 2, 1, 2, 1, 2, 1),
    (6, 6),
)
SIDES = (0, 4)  # the rows beside the entrance

# Chances of each size of block. As at Chartres, lanes are long, and turns on an axis alternate.
_BESIDE_THE_ENTRANCE = {2: 2, 4: 3, 6: 3, 8: 2}
_ON_AN_AXIS = {0: {1: 1, 2: 1}, 1: {1: 1, 2: 2}, 2: {1: 3, 2: 1}}  # by the size before
_SETBACKS = 0.002  # the share of changes for the worse that are kept, so that no search sticks


def circuits_of(plan: Turns) -> int:
    return sum(plan[1])


def reach(circuits: int, row: int) -> range:
    """What a row divides. Those beside the entrance are even, which places the way in."""
    way_in = 0 if circuits % 2 else 4
    return range(row != way_in, circuits + 1 + (row == 4))


def blocks(plan: Turns, row: int) -> Iterator[tuple[int, int]]:
    """The first and last circuit of each."""
    starts = accumulate(plan[row], initial=reach(circuits_of(plan), row).start)
    return ((first, after - 1) for first, after in pairwise(starts))


def enclosed(first: int, last: int) -> list[tuple[int, int]]:
    return [(outer, outer + 1) for outer in range(first + 1, last, 2)]


def is_one_path(plan: Turns, circuits: int) -> bool:
    fits = len(plan) == 5 and all(
        sum(sizes) == len(reach(circuits, row))
        and all(size > 0 and (size % 2 == 0 if row in SIDES else size < 3) for size in sizes)
        for row, sizes in enumerate(plan)
    )
    return fits and not _loops(plan)


def plainest(circuits: int) -> Turns:
    """Each circuit whole, from the outside in."""
    sizes = (2 if row in SIDES else 1 for row in range(5))
    return tuple((size,) * (len(reach(circuits, row)) // size) for row, size in enumerate(sizes))


def invented(circuits: int, seed: str) -> Turns:
    """Divide the rows at random, and then parts of them afresh until no fault is left."""
    chance = random.Random(f"walk {seed}")
    plan = tuple(_divided(len(reach(circuits, row)), row, (), chance) for row in range(5))
    faults = _faults(plan)
    while faults:
        row = int(5 * chance.random())
        cut = max(0, int((len(plan[row]) + 2) * chance.random()) - 2)
        before, part, after = plan[row][:cut], plan[row][cut : cut + 4], plan[row][cut + 4 :]
        tried = (*plan[:row], _divided(sum(part), row, before, chance) + after, *plan[row + 1 :])
        if (left := _faults(tried)) <= faults or chance.random() < _SETBACKS:
            plan, faults = tried, left
    return plan


def _divided(
    count: int, row: int, sizes: tuple[int, ...], chance: random.Random
) -> tuple[int, ...]:
    """These sizes, and more for so many circuits."""
    while count:
        odds = _BESIDE_THE_ENTRANCE if row in SIDES else _ON_AN_AXIS[sizes[-1] if sizes else 0]
        fitting = [size for size, weight in odds.items() if size <= count for _ in range(weight)]
        sizes += (fitting[int(len(fitting) * chance.random())],)
        count -= sizes[-1]
    return sizes


def _faults(plan: Turns) -> int:
    """Loops, and stretches of an axis that lack a turn."""
    bare = sum(sizes[n : n + 4] == (1, 1, 1, 1) for sizes in plan for n in range(len(sizes)))
    return _loops(plan) + bare


def _loops(plan: Turns) -> int:
    """How many closed rounds lie apart from the path."""
    far_end: dict[tuple[int, int], tuple[int, int]] = {}  # of each run of quarters joined so far
    loops = 0
    for one, other in _links(plan):
        one_end, other_end = far_end.get(one, one), far_end.get(other, other)
        loops += one_end == other
        far_end[one_end], far_end[other_end] = other_end, one_end
    return loops


def _links(plan: Turns) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """Each pair of quarters that the path joins, as circuit and quarter."""
    for row in range(5):
        quarters = [quarter for quarter in (row - 1, row) if 0 <= quarter < 4]
        for first, last in blocks(plan, row):
            if first == last:
                yield (first, row - 1), (first, row)
                continue
            for outer, inner in ((first, last), *enclosed(first, last)):
                yield from (((outer, quarter), (inner, quarter)) for quarter in quarters)
