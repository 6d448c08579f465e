"""Making a book's puzzles: all different, in rising order, the same for any number of workers."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

from labyrinth.base import progress
from labyrinth.jobs import make
from labyrinth.jobs.book.contents import Contents, Slot
from labyrinth.jobs.book.options import genres
from labyrinth.jobs.request import to_make
from labyrinth.model.design import Design
from labyrinth.model.kind import Draft
from labyrinth.model.options import Level

_CANDIDATES_A_PUPIL = 3
_LONGEST_SEED = 150


def draft(slot: Slot, aspect: float, **flags: object) -> Draft:
    if (saved := slot.saved) is not None:
        return Draft(saved, lambda _: saved)
    kind, genre = genres()[slot.kind]
    flags = {"difficulty": Level(slot.difficulty or 0), **genre.flags, **flags}
    return make.draft(to_make(kind, flags, None, None), aspect)


def make_all(contents: Contents, drafts: list[Draft], seed: str) -> list[Design]:
    """A design for each slot."""
    copies = _CANDIDATES_A_PUPIL if contents.options.class_set else 1
    jobs = [
        (n, copy)
        for n, slot in enumerate(contents.slots)
        for copy in range(1 if slot.saved else copies)
    ]

    # A design's own seed must stay within the limit on text.
    stem = seed if len(seed) <= _LONGEST_SEED else hashlib.sha256(seed.encode()).hexdigest()

    def work(job: tuple[int, int], retry: int = 0) -> Design:
        design = drafts[job[0]].finish(f"{stem}/{job[0] + 1}.{job[1]}.{retry}")
        effort(design)
        return design

    # Kernels release the interpreter's lock, so threads use every core and share one compilation.
    with ThreadPoolExecutor(contents.options.workers or os.cpu_count()) as pool:
        made = list(progress.track(pool.map(work, jobs), len(jobs), "Making puzzles"))
    seen = {slot.saved for slot in contents.slots}
    for index, job in enumerate(jobs):
        retry = 0
        while not contents.slots[job[0]].saved and made[index] in seen:
            retry += 1
            made[index] = work(job, retry)
        seen.add(made[index])
    chosen: list[Design] = []
    for _, group in groupby(
        zip(jobs, made, strict=True), lambda pair: contents.slots[pair[0][0]].section
    ):
        candidates = [(contents.slots[job[0]], design) for job, design in group]
        designs = [design for _, design in candidates]
        chosen += (
            designs
            if candidates[0][0].saved
            else _most_alike(sorted(designs, key=effort), len(designs) // copies)
        )
    return chosen


def effort(design: Design) -> float:
    return float(design.solve().figures["effort"] or 0)


def _most_alike(rising: list[Design], count: int) -> list[Design]:
    first = min(
        range(len(rising) - count + 1),
        key=lambda n: effort(rising[n + count - 1]) - effort(rising[n]),
    )
    return rising[first : first + count]
