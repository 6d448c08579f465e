"""Making a book's puzzles: all different, in rising order, the same for any number of workers."""

import os
import statistics
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from labyrinth.base import notes, progress
from labyrinth.base.errors import LabyrinthError
from labyrinth.hunt.message import with_shared_decoys
from labyrinth.hunt.strength import derived_seed
from labyrinth.jobs import make
from labyrinth.jobs.book import blocks
from labyrinth.jobs.book.contents import Contents, Slot
from labyrinth.jobs.book.options import genres
from labyrinth.jobs.request import to_make
from labyrinth.model.design import Design
from labyrinth.model.document import Box
from labyrinth.model.kind import Draft
from labyrinth.model.options import LEVELS, Level

_CANDIDATES_A_PUPIL, _MOST_CANDIDATES_A_PUPIL = 3, 12
_ALIKE = 0.07  # Routes this near to one length are all within 15% of their median.
_LEVELS_LOST_TO_A_MASK = 0.4  # A shape fills about half of its grid.
_MOST_RETRIES, _MOST_ROUNDS = 100, 40
_HARDEST_SHOWN = 1.6  # A puzzle of this level looks like fun, and can be followed by eye.
# What a puzzle for show takes from the book's. None can hold a word or a picture that a solver
# is to find.
_LOOKS = {"cells", "mask", "invert_mask", "contour", "icons", "weave", "flow", "unicursal"}
_LOOKS |= {"pattern", "circuits", "rosette"}


def draft(slot: Slot, room: Box) -> Draft[Design]:
    """`room` is the puzzle's part of a page, with its words."""
    if (saved := slot.saved) is not None:
        return Draft(saved, lambda _: saved)
    level = slot.difficulty or 0
    if "mask" in slot.making and slot.kind != "maze":  # A maze makes room for its own level.
        level = min(level + _LEVELS_LOST_TO_A_MASK, len(LEVELS) - 1)
    # A child's figure is fitted to the paper, and has a contour only if it has walls.
    page = {"paper": f"{room.width:.0f}x{room.height:.0f}mm", "margin": "0mm"}
    page["style"] = slot.look.style
    flags = {**slot.making, **(page if "mask" in slot.making else {})}
    with slot.look.sheet.voice(), notes.collected() as said:
        drafted = _draft(slot.kind, level, blocks.aspect(room), **flags)
    make.repeat_warnings(said)
    return drafted


def lookalike(slot: Slot, book: Collection[Design], **flags: object) -> Design | None:
    """A puzzle for show in the manner of a slot's, if there is one that the book does not hold."""
    making = {name: it for name, it in slot.making.items() if name in _LOOKS} | flags
    level = min(slot.difficulty or 0, _HARDEST_SHOWN)
    with notes.collected(), suppress(LabyrinthError):
        tries = map(_draft(slot.kind, level, 1, **making).finish, map("show{}".format, range(20)))
        return next((it for it in tries if it not in book), None)
    return None


def example(kind: str, difficulty: float, number: int = 0, /, **flags: object) -> Design:
    """A puzzle for show, which is none of the book's own."""
    with notes.collected():
        return _draft(kind, difficulty, 1, **flags).finish(f"example{number or ''}")


def seed_of(contents: Contents, book_seed: str, index: int, copy: int = 0, retry: int = 0) -> str:
    """The seed of one try at a book's puzzle. It shows neither the book's seed nor any other."""
    stem = contents.sections[contents.slots[index].section].seed or book_seed
    return derived_seed(stem, f"puzzle {index + 1}.{copy}.{retry}")


def make_all(
    contents: Contents, drafts: list[Draft[Design]], seed: str, kept: Mapping[int, Design]
) -> list[Design]:
    """A design for each slot, new unless one is `kept` for it."""
    slots, is_class = contents.slots, contents.options.class_set
    earlier = {**kept, **{n: slot.saved for n, slot in enumerate(slots) if slot.saved}}
    seen, chosen = set(earlier.values()), dict(earlier)

    def work(job: tuple[int, int], retry: int = 0) -> tuple[Design, list[str]]:
        with notes.collected() as said:
            design = drafts[job[0]].finish(seed_of(contents, seed, *job, retry))
        difficulty(design)
        return design, said

    def made(jobs: list[tuple[int, int]]) -> Iterator[tuple[int, Design]]:
        # Kernels release the interpreter's lock, so threads use every core.
        with ThreadPoolExecutor(contents.options.workers or os.cpu_count()) as pool:
            results = list(progress.track(pool.map(work, jobs), len(jobs), "Making puzzles"))
        for job, first in zip(jobs, results, strict=True):
            retries = (work(job, retry) for retry in range(1, _MOST_RETRIES))
            new = next((it for it in chain([first], retries) if it[0] not in seen), None)
            if new is None:  # The settings have few puzzles left to give.
                return
            seen.add(new[0])
            make.repeat_warnings(new[1])
            yield job[0], new[0]

    fresh = [n for n in range(len(slots)) if n not in earlier]
    places = _grouped(fresh, lambda n: slots[n].recipe(any_icons=is_class))
    found = defaultdict[object, list[Design]](list)
    copies = _CANDIDATES_A_PUPIL if is_class else 1
    for n, design in made([(n, copy) for n in fresh for copy in range(copies)]):
        found[slots[n].recipe(any_icons=is_class)].append(design)
    for recipe, indices in places.items():
        designs, count = found[recipe], len(indices)
        if len(designs) < count:
            raise LabyrinthError(
                f"Section {slots[indices[0]].section + 1} asks for {count} different puzzles, and "
                f"its settings gave only {len(designs)}. Lower the count, or loosen the settings."
            )
        for copy in range(copies, _MOST_CANDIDATES_A_PUPIL) if is_class else ():
            if len(_of_one_length(designs, count)) >= count:
                break
            designs += [design for _, design in made([(n, copy) for n in indices])]
        alike = _of_one_length(designs, count) if is_class else designs
        alike = alike if len(alike) >= count else _most_alike(designs, count, _length)
        chosen.update(zip(indices, _most_alike(alike, count, difficulty), strict=True))
    with_decoys = with_shared_decoys([chosen[n] for n in fresh], earlier.values())
    chosen.update(zip(fresh, with_decoys, strict=True))

    def another(n: int, copy: int) -> list[Design]:
        if chosen[n] in kept.values() or (design := work((n, copy))[0]) in seen:
            return []
        seen.add(design)
        return [design]

    # A book that gains no puzzle keeps its order.
    movable = [n for n, slot in enumerate(slots) if fresh and not slot.saved]
    for indices in _grouped(movable, lambda n: slots[n].recipe()).values():
        rising = sorted((chosen[n] for n in indices), key=difficulty)
        chosen.update(zip(indices, rising, strict=True))
    challenging = (n for n in movable if not is_class and blocks.challenge_of(chosen[n]))
    for run in _grouped(challenging, lambda n: slots[n].section).values():
        chosen.update(zip(run, _never_falling(run, chosen, another), strict=True))
    return [chosen[n] for n in range(len(slots))]


def _grouped(indices: Iterable[int], by: Callable[[int], object]) -> dict[object, list[int]]:
    groups = defaultdict[object, list[int]](list)
    for n in indices:
        groups[by(n)].append(n)
    return groups


def _never_falling(
    run: list[int], designs: Mapping[int, Design], another: Callable[[int, int], list[Design]]
) -> list[Design]:
    """A design for each of these slots, none easier than the one before, if such can be found.

    Mazes of other shapes cannot change places, and each is built only to near its challenge. So
    where one falls, `another` is made for its slot and for the one that set the mark.
    """
    made = {n: [designs[n]] for n in run}
    for copy in range(1, _MOST_ROUNDS):
        taken, again, mark, setter = list[Design](), set[int](), 0.0, run[0]
        for n in run:
            enough = [it for it in made[n] if difficulty(it) >= mark]
            taken.append(min(enough, key=difficulty) if enough else max(made[n], key=difficulty))
            again |= set() if enough else {n, setter}
            if difficulty(taken[-1]) != mark:
                mark, setter = difficulty(taken[-1]), n
        if not again:
            break
        for n in sorted(again):
            made[n] += another(n, copy)
    return taken


def difficulty(design: Design) -> float:
    """What a person feels, where the kind measures that, or else the work of solving it."""
    figures = design.solve().figures
    return float(figures.get("challenge", figures.get("effort")) or 0)


def _draft(name: str, level: float, aspect: float, /, **flags: object) -> Draft[Design]:
    kind, genre = genres()[name]
    flags = {"difficulty": Level(level), **genre.flags, **flags}
    request = to_make(kind, flags, None)
    return make.draft(replace(request, typed=request.typed - {"difficulty"}), aspect)


def _length(design: Design) -> float:
    return float(design.solve().figures.get("moves") or 0)


def _of_one_length(designs: list[Design], count: int) -> list[Design]:
    """The designs whose routes are about as long as the commonest."""
    usual = statistics.median(map(_length, _most_alike(designs, count, _length)))
    return [design for design in designs if abs(_length(design) - usual) <= _ALIKE * usual]


def _most_alike(designs: list[Design], count: int, by: Callable[[Design], float]) -> list[Design]:
    rising = sorted(designs, key=by)
    sizes = list(map(by, rising))
    firsts = range(len(rising) - count + 1)
    if by is _length:  # Short routes lie closest together, but are the dullest.
        first = max(reversed(firsts), key=lambda n: sizes[n] / max(1, sizes[n + count - 1]))
    else:
        first = min(firsts, key=lambda n: sizes[n + count - 1] - sizes[n])
    return rising[first : first + count]
