"""Reads a TOML table, naming the key or the value that is wrong."""

from collections.abc import Mapping
from typing import Any

from fuzzops.core.errors import UsageError, unknown

_KINDS = {
    list: "a list of strings",
    tuple: "a list of tables",
    dict: "a table",
    int: "a whole number",
    bool: "true or false",
}
_PLURALS = {"pass": "passes", "entry": "entries"}


def _value(key: str, value: Any, kind: type) -> Any:
    if kind is list and isinstance(value, str):
        return [value]
    item = str if kind is list else dict if kind is tuple else None
    fits = (
        isinstance(value, list) and all(type(element) is item for element in value)
        if item
        else type(value) is kind
    )
    if not fits:
        raise UsageError(f"{key} must be {_KINDS.get(kind, 'a string')}, not {value!r}.")
    return value


def read_table(table: Any, keys: Mapping[str, type], name: str) -> dict[str, Any]:
    """`tuple` stands for a list of tables. The key of a list may be in the singular or the plural."""
    if not isinstance(table, dict):
        raise UsageError(f"{name} must be a table.")
    lists = [key for key, kind in keys.items() if kind in (list, tuple)]
    spellings = {
        other: key for key in lists for other in (_PLURALS.get(key, f"{key}s"), key.removesuffix("s"))
    }
    found: dict[str, Any] = {}
    for spelt, value in table.items():
        key = spellings.get(spelt, spelt.replace("_", "-"))
        if key not in keys:
            raise unknown(f"key in {name}", spelt, keys)
        if key in found:
            raise UsageError(f"{key} is set twice.")
        found[key] = _value(key, value, keys[key])
    return found
