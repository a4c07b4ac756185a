"""Reads JSON and TOML documents by their msgspec schemas, and says in a user's words what does not fit.

Only the driver imports this. msgspec decides whether a document fits. Its own errors speak of Python's
types and leave out the keys of a mapping, so the wrong value is then looked up and described here.
"""

import io
import json
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import NODEFAULT, Meta, Struct, inspect

from fuzzops.core.errors import unknown

T = TypeVar("T")
Keys = tuple[str | int, ...]
"""The keys and indices that lead from a document to a value in it."""

MAX_DEPTH = 16
LONGEST_QUOTE = 40
"""An error repeats so many characters of a name or a value, which may be megabytes long."""


class Damaged(ValueError):
    """The document is not what its format says."""


class _TooDeep(Damaged):
    def __str__(self) -> str:
        return f"it is nested past the limit of {MAX_DEPTH} levels"


class _Versioned(Struct):
    format: int


def text(data: bytes, errors: str = "strict") -> str:
    """From UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, and with any line ends."""
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors).read()


def _without_doubles(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise Damaged(f"an object has the same key twice: {_shown(key)}")
    return fields


def parse_json(data: bytes | str) -> Any:
    """By the standard library, since msgspec's parser takes only UTF-8, no NaN, and any key twice."""
    try:
        return json.loads(data, object_pairs_hook=_without_doubles)
    except RecursionError:
        raise _TooDeep from None
    except Damaged:
        raise
    except ValueError as error:
        raise Damaged(f"it is not JSON: {error}") from None


def check_depth(document: Any) -> None:
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        if not (containers := [item for item in level if isinstance(item, (dict, list))]):
            return
        level = [
            child for item in containers for child in (item.values() if isinstance(item, dict) else item)
        ]
    raise _TooDeep


def check_format(document: Any, expected: int) -> None:
    """This comes before the schema, which another format need not fit."""
    if (found := convert(document, _Versioned).format) != expected:
        remedy = "Upgrade fuzzops to read it" if found > expected else "There is no such format"
        raise Damaged(f"it has format {found}, and this fuzzops reads format {expected}. {remedy}")


def one_of(field: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise Damaged(str(unknown(field, value[:LONGEST_QUOTE], choices)).removesuffix("."))
    return value


def at_most(count: int, unit: str) -> Meta:
    """Limits the length of a list or a mapping. `unit` is what an error calls its items."""
    return Meta(max_length=count, extra={"unit": unit})


@contextmanager
def inside(part: str) -> Iterator[None]:
    """Errors name the part of the document that is being read."""
    try:
        yield
    except (Damaged, OverflowError) as error:
        raise Damaged(f"{part}: {error}") from None


def convert(value: Any, schema: type[T], name: str = "the document", mapping: str = "an object") -> T:
    """Raises `Damaged`, which names the field and what it must be.

    `name` is for a wrong value that is in no field, and `mapping` is the format's word for one.
    A `Meta(description=...)` in the schema replaces the words that are made from a type.
    """
    try:
        return msgspec.convert(value, schema)
    except (msgspec.ValidationError, UnicodeError):
        keys, wrong, expected = _first_misfit((), value, schema)
    raise Damaged(f"{_subject(keys, name)} {_what_is_wrong(wrong, expected, mapping)}")


def _fits(value: Any, schema: Any) -> bool:
    try:
        msgspec.convert(value, schema)
    except (msgspec.ValidationError, UnicodeError):
        return False
    return value is not NODEFAULT


def _members(value: Any, schema: Any) -> Iterator[tuple[str | int, Any, Any]]:
    """The key, value and schema of each item or field. A field that is missing has the value NODEFAULT."""
    origin, arguments = get_origin(schema), get_args(schema)
    if origin is Annotated:
        yield from _members(value, arguments[0])
    elif origin in (Union, UnionType):
        for alternative in arguments:
            yield from _members(value, alternative)
    elif origin is list and isinstance(value, list):
        yield from ((index, item, arguments[0]) for index, item in enumerate(value))
    elif origin is dict and isinstance(value, dict):
        yield from ((key, item, arguments[1]) for key, item in value.items())
    elif origin is None and isinstance(value, dict) and issubclass(schema, Struct):
        for field in msgspec.structs.fields(schema):
            if field.required or field.encode_name in value:
                yield field.encode_name, value.get(field.encode_name, NODEFAULT), field.type


def _first_misfit(keys: Keys, value: Any, schema: Any) -> tuple[Keys, Any, inspect.Type]:
    expected = inspect.type_info(schema)
    if isinstance(expected, inspect.UnionType):
        # That a field may also be null is of no help to someone who has given it a wrong value.
        others = tuple(kind for kind in expected.types if not isinstance(kind, inspect.NoneType))
        expected = others[0] if len(others) == 1 else inspect.UnionType(others)
    if not _limit_passed(value, expected):
        for key, member, member_schema in _members(value, schema):
            if not _fits(member, member_schema):
                return _first_misfit((*keys, key), member, member_schema)
    return keys, value, expected


def _subject(keys: Keys, name: str) -> str:
    """As in `calls[0]: each item of "seeded"`."""
    fields = [place for place, key in enumerate(keys) if isinstance(key, str)]
    if not fields:
        return name
    last = fields[-1]
    field = _shown(keys[last]) if last == len(keys) - 1 else f"each item of {_shown(keys[last])}"
    steps = (f"[{key}]" if isinstance(key, int) else f".{key[:LONGEST_QUOTE]}" for key in keys[:last])
    return f"{''.join(steps).removeprefix('.')}: {field}" if last else field


def _limit_passed(value: Any, expected: inspect.Type) -> str:
    match expected:
        case inspect.Metadata(
            type=inspect.ListType(max_length=int(most)) | inspect.DictType(max_length=int(most)),
            extra={"unit": unit},
        ) if isinstance(value, (list, dict)) and len(value) > most:
            return f"{most:,} {unit}"
    return ""


def _what_is_wrong(value: Any, expected: inspect.Type, mapping: str) -> str:
    if value is NODEFAULT:
        return "is missing"
    if limit := _limit_passed(value, expected):
        return f"is past the limit of {limit}"
    return f"must be {_in_words(expected, mapping)}, not {_shown(value)}"


def _in_words(expected: inspect.Type, mapping: str) -> str:
    match expected:
        case inspect.Metadata(extra_json_schema={"description": str(description)}):
            return description
        case inspect.Metadata():
            return _in_words(expected.type, mapping)
        case inspect.UnionType():
            return " or ".join(_in_words(kind, mapping) for kind in expected.types)
        case inspect.IntType(ge=int(least), le=int(most)):
            return f"a whole number from {least:,} to {most:,}"
        case inspect.IntType(ge=int(least)):
            return f"a whole number of at least {least:,}"
        case inspect.IntType():
            return "a whole number"
        case inspect.FloatType():
            return "a number"
        case inspect.BoolType():
            return "true or false"
        case inspect.StrType():
            return "a string"
        case inspect.ListType(item_type=inspect.StrType()):
            return "a list of strings"
        case inspect.DictType() | inspect.StructType():
            return mapping
    return "a list"


def _shown(value: Any) -> str:
    is_json = isinstance(value, (dict, list, str, int, float)) or value is None
    written = json.dumps(value, ensure_ascii=False, default=str, skipkeys=True) if is_json else str(value)
    return written if len(written) <= LONGEST_QUOTE else f"{written[:LONGEST_QUOTE]}..."
