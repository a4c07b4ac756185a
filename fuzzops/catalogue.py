"""Finds the ops that installed packages declare through the `fuzzops.ops` entry point."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from importlib.metadata import entry_points

from fuzzops.errors import FuzzopsError, unknown
from fuzzops.op import Op


@cache
def ops() -> dict[str, Op]:
    found: dict[str, Op] = {}
    for entry_point in entry_points(group="fuzzops.ops"):
        try:
            found.update({op.name: op for op in entry_point.load()})
        except Exception as error:
            raise FuzzopsError(f"the ops in {entry_point.value} cannot be loaded: {error}") from error
    return found


def select(globs: Sequence[str]) -> list[str]:
    """The names of the ops that match any glob, or of all ops if there is no glob."""
    for glob in globs:
        if not any(fnmatchcase(name, glob) for name in ops()):
            raise unknown("op", glob, ops())
    return [name for name in ops() if not globs or any(fnmatchcase(name, glob) for glob in globs)]
