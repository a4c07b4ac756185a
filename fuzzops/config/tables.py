"""Reads a TOML table by its schema, in the forms in which people write it."""

from typing import Any, TypeVar, get_args, get_origin

from msgspec import Struct, structs

from fuzzops.core.documents import Damaged, convert
from fuzzops.core.errors import UsageError, unknown

_PLURALS = {"pass": "passes", "entry": "entries"}


class Table(Struct, rename="kebab", kw_only=True):
    """A key that Python reserves is declared with `msgspec.field(name=...)`."""


TableT = TypeVar("TableT", bound=Table)


def _item_type(annotation: Any) -> Any:
    """Of a list, which may be optional. None for any other type."""
    lists = (kind for kind in (annotation, *get_args(annotation)) if get_origin(kind) is list)
    return next((get_args(kind)[0] for kind in lists), None)


def _canonical(table: dict[str, Any], schema: type[Table], name: str) -> dict[str, Any]:
    item_types = {field.encode_name: _item_type(field.type) for field in structs.fields(schema)}
    lists = [key for key, item_type in item_types.items() if item_type]
    aliases = {other: key for key in lists for other in (_PLURALS.get(key, f"{key}s"), key.removesuffix("s"))}
    found: dict[str, Any] = {}
    for written, value in table.items():
        key = aliases.get(written, written.replace("_", "-"))
        if key not in item_types:
            raise unknown(f"key in {name}", written, item_types)
        if key in found:
            raise UsageError(f"{key} is set twice.")
        found[key] = [value] if item_types[key] is str and isinstance(value, str) else value
    return found


def read_table(table: Any, schema: type[TableT], name: str) -> TableT:
    """The key of a list may be in the singular or the plural, and one string stands for a list of it."""
    try:
        keys = convert(table, dict[str, Any], name, "a table")
        return convert(_canonical(keys, schema, name), schema, name, "a table")
    except Damaged as error:
        raise UsageError(f"{error}.") from None


def given(table: Table) -> dict[str, Any]:
    """The values that are not None, by their keys in the file."""
    values = {field.encode_name: getattr(table, field.name) for field in structs.fields(table)}
    return {key: value for key, value in values.items() if value is not None}
