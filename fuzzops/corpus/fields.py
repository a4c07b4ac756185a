"""Reads the fields of a stored document, naming the one that is wrong."""

from typing import Any, TypeVar

from fuzzops.core.errors import unknown

T = TypeVar("T")
_NAMES = {dict: "an object", list: "a list", str: "a string", int: "a whole number", bool: "true or false"}


class Damaged(ValueError):
    """The document is not what its format says."""


def typed(value: Any, kind: type[T], what: str) -> T:
    if type(value) is not kind:
        raise Damaged(f"{what} must be {_NAMES[kind]}")
    return value


def get(document: dict[str, Any], key: str, kind: type[T], default: T | None = None) -> T:
    if document.get(key) is None:
        if default is None:
            raise Damaged(f'"{key}" is missing')
        return default
    return typed(document[key], kind, f'"{key}"')


def choice(document: dict[str, Any], key: str, choices: tuple[str, ...]) -> str:
    value = get(document, key, str)
    if value not in choices:
        raise Damaged(str(unknown(key, value[:40], choices)).removesuffix("."))
    return value
