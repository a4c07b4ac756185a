"""Finds the adapters that installed packages declare through the `fuzzops.adapters` entry point."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from fuzzops.adapters.adapter import Adapter
from fuzzops.core.errors import FuzzopsError, unknown


@cache
def declared() -> dict[str, EntryPoint]:
    found = {entry_point.name: entry_point for entry_point in entry_points(group="fuzzops.adapters")}
    return dict(sorted(found.items()))


@cache
def adapter(name: str) -> Adapter:
    if name not in declared():
        raise unknown("framework", name, declared())
    try:
        loaded: object = declared()[name].load()
    except Exception as error:
        raise FuzzopsError(f"the adapter in {declared()[name].value} cannot be loaded: {error}") from error
    if not isinstance(loaded, Adapter) or loaded.name != name:
        raise FuzzopsError(f"{declared()[name].value} must be a fuzzops.Adapter with the name {name!r}.")
    return loaded


def adapters() -> list[Adapter]:
    return [adapter(name) for name in declared()]
