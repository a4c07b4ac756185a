import math
from typing import Annotated, Any

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Meta, Struct

from fuzzops.config import project
from fuzzops.core import documents
from fuzzops.core.documents import Damaged
from fuzzops.core.errors import UsageError


class Part(Struct):
    size: Annotated[int, Meta(ge=1, le=1000)]
    note: Any
    names: Annotated[list[str], documents.at_most(2, "names")] | None = None


class Whole(Struct):
    parts: dict[str, list[Part]]
    time: Annotated[float, Meta(ge=0, description="a time")] | None = None


def with_part(**fields):
    return {"parts": {"a": [{"size": 1, "note": None}, fields]}}


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([], "the document must be an object, not []"),
        ({}, '"parts" is missing'),
        ({"parts": {"a": 1}}, 'parts: "a" must be a list, not 1'),
        ({"parts": {}, "time": math.nan}, '"time" must be a time, not NaN'),
        ({"parts": {}, "time": 10**400}, f'"time" must be a time, not {10**39}...'),
        (with_part(size=1), 'parts.a[1]: "note" is missing'),
        (with_part(size=True), 'parts.a[1]: "size" must be a whole number from 1 to 1,000, not true'),
        (with_part(size=1, note=0, names="x"), 'parts.a[1]: "names" must be a list of strings, not "x"'),
        (with_part(size=1, note=0, names=[2]), 'parts.a[1]: each item of "names" must be a string, not 2'),
        (with_part(size=1, note=0, names=[1, 2, 3]), 'parts.a[1]: "names" is past the limit of 2 names'),
    ],
    ids=range(10),
)
def test_an_error_names_the_field_and_the_cause(document, message):
    with pytest.raises(Damaged) as caught:
        documents.convert(document, Whole)
    assert str(caught.value) == message


def test_a_doubled_key_is_named():
    with pytest.raises(Damaged, match='the same key twice: "b"'):
        documents.parse_json(b'{"a": {"c": 0, "b": 1, "b": 2}}')


def test_numbers_that_strict_json_lacks_are_read():
    assert str(documents.parse_json(f"[NaN, -Infinity, {2**70}]")) == f"[nan, -inf, {2**70}]"


@given(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_text_is_the_same_however_it_was_saved(encoding, line_end):
    assert documents.text(f"a = 1{line_end}# 调用".encode(encoding)) == "a = 1\n# 调用"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_table_takes_plurals_underscores_and_lone_strings(tmp_path, encoding):
    table = '[tool.fuzzops]\r\nchecks = "forward"\r\nmax_cases = 0\r\nsanitize = false\r\n'
    (tmp_path / "pyproject.toml").write_bytes(table.encode(encoding))
    assert project.configured(tmp_path) == {"check": ["forward"], "max-cases": 0, "sanitize": False}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("op = 1", '"op" must be a list of strings, not 1'),
        ("backends = []", '"backends" must be a table'),
        ("backends.numpy = 1", 'backends."numpy": a backend must be a table'),
        ("budget = 01:30:00", '"budget" must be a string, not 01:30:00'),
        ("op = 'a'\nops = 'b'", "op is set twice"),
        ("disable = [{entry = 'a', reasn = 'b'}]", "Did you mean 'reason'"),
    ],
)
def test_a_wrong_value_in_a_table_is_named(tmp_path, line, message):
    (tmp_path / "pyproject.toml").write_text(f"[tool.fuzzops]\n{line}")
    with pytest.raises(UsageError, match=f"pyproject.toml: .*{message}"):
        project.configured(tmp_path)
