import pytest

from labyrinth.hunt.verdict import judge


@pytest.mark.parametrize(
    ("kind", "answer", "typed", "detail"),
    [
        ("route", "EESSWN", "SESSWN", "Wrong from move 1 on; the answer has 6."),
        ("route", "EESSWN", "EENSWN", "Wrong from move 3 on; the answer has 6."),
        ("route", "EESSWN", "EES", "Wrong from move 4 on; the answer has 6."),
        ("route", "EESSWN", "EESSWNN", "Wrong from move 7 on; the answer has 6."),
        ("word", "HELLO", "help", "Wrong from letter 4 on; the answer has 5."),
    ],
)
def test_a_wrong_route_or_word_is_told_where_it_first_differs(kind, answer, typed, detail):
    assert judge({kind: answer}, typed, None) == (False, [], detail)
