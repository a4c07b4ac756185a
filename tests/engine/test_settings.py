from pathlib import Path

import pytest

from fuzzops.engine.settings import Settings


@pytest.mark.parametrize(
    ("ops", "parts"), [("abcde", ["ace", "bd"]), ("abcd", ["ac", "bd"]), ("abc", ["abc", "abc"])]
)
def test_parts_get_different_ops_where_there_are_enough(ops, parts):
    own = [Settings(tuple(ops), 1, Path()).part(number, 2) for number in range(2)]
    assert ["".join(part.ops) for part in own] == parts
    assert [(part.all_ops, part.stream) for part in own] == [(tuple(ops), (0,)), (tuple(ops), (1,))]


@pytest.mark.parametrize(("cases", "parts"), [(8, [3, 3, 2]), (2, [1, 1, 0]), (None, [None] * 3)])
def test_the_cases_of_the_parts_add_up(cases, parts):
    settings = Settings((), 1, Path(), max_cases=cases)
    assert [settings.with_cases_of(number, 3).max_cases for number in range(3)] == parts
