from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.hunt.rank import bits, count_answers, from_decimal, rank, to_decimal, unrank


def all_answers(paths):
    """Built from the highest pair down and then sorted, unlike the code under test."""

    def matchings(labels):
        if not labels:
            yield []
        for partner in labels[:-1]:
            for rest in matchings([label for label in labels[:-1] if label != partner]):
                yield [*rest, (partner, labels[-1])]

    return sorted(tuple(sorted(pairs)) for pairs in matchings(list(range(2 * paths))))


@pytest.mark.parametrize("paths", range(1, 7))
def test_every_small_answer_has_its_place(paths):
    answers = all_answers(paths)
    assert [unrank(place, paths) for place in range(count_answers(paths))] == answers
    assert [rank(answer) for answer in answers] == list(range(len(answers)))
    uncrossed = [
        pairs
        for pairs in answers
        if not any(a < c < b < d for (a, b), (c, d) in combinations(pairs, 2))
    ]
    assert count_answers(paths, crossings=False) == len(uncrossed)


@given(st.integers(7, 300), st.data())
def test_ranks_keep_order_and_come_back(paths, data):
    place = data.draw(st.integers(0, count_answers(paths) - 2))
    pairs = unrank(place, paths)
    assert sorted(label for pair in pairs for label in pair) == list(range(2 * paths))
    assert rank(pairs) == place
    assert pairs < unrank(place + 1, paths)


def test_the_last_of_the_largest_answers_survives_decimal_text():
    paths = limits.MAX_PATHS
    nested = tuple((label, 2 * paths - 1 - label) for label in range(paths))
    place = from_decimal(to_decimal(rank(nested)))
    assert place == count_answers(paths) - 1
    assert unrank(place, paths) == nested


def test_bits_match_the_known_bounds():
    assert round(bits(count_answers(29)), 1) == 128.5
    assert round(bits(count_answers(29, crossings=False)), 1) == 49.8


@pytest.mark.parametrize(("place", "paths"), [(-1, 2), (3, 2), (-1, 3000), (0, 0), (0, 10**9)])
def test_out_of_range_is_refused(place, paths):
    with pytest.raises(LabyrinthError, match="from"):
        unrank(place, paths)


def test_grouped_digits_are_read():
    assert from_decimal(" 1,234,567\n") == 1234567


@pytest.mark.parametrize("text", ["", "-1", "1.2E+38", "1,5", "٣", "9" * 10**6], ids=range(6))
def test_other_numbers_are_refused(text):
    with pytest.raises(LabyrinthError, match="rank"):
        from_decimal(text)
