"""The ops: those of the `fuzzops.ops` entry point, and those of the files that a user names."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from importlib.metadata import entry_points
from typing import Protocol

from fuzzops.core.case import Case
from fuzzops.core.errors import FuzzopsError, UsageError, unknown
from fuzzops.core.grammar import Grammar
from fuzzops.core.graph_op import GraphOp
from fuzzops.core.op import DEFINED, Op
from fuzzops.core.user_files import UserFile, same_file


class Maker(Protocol):
    """Makes an op in any process of a run."""

    def op(self) -> Op: ...


Source = UserFile | Maker

_LOADED: dict[str, Source] = {}


@cache
def ops() -> dict[str, Op]:
    found: dict[str, Op] = {}
    for entry_point in entry_points(group="fuzzops.ops"):
        try:
            declared = {op.name: op for op in entry_point.load()}
        except Exception as error:
            raise FuzzopsError(f"the ops in {entry_point.value} cannot be loaded: {error}") from error
        for name in declared.keys() & found.keys():
            raise FuzzopsError(
                f"the op {name} is defined in {found[name].file} and in {declared[name].file}."
            )
        found |= declared
    return found


@cache
def grammar() -> Grammar:
    found: Grammar = entry_points(group="fuzzops.graphs")["builtin"].load()
    return found


def has(case: Case) -> bool:
    """A kernel's own reference may have got other parameters since the case was stored."""
    found = [(ops().get(call.op), call) for call in case.calls]
    return all(op and (not op.is_traced or call.args.keys() == op.parameters.keys()) for op, call in found)


def op_of(case: Case) -> Op:
    return _graph_op(case) if case.outputs else ops()[case.op]


@lru_cache(maxsize=8)
def _graph_op(graph: Case) -> Op:
    return GraphOp(graph, ops())


def load(source: Source) -> list[str]:
    """Add the ops that a user's file defines, or the one that is made. Returns their names."""
    if not isinstance(source, UserFile):
        made = source.op()
        ops()[made.name], _LOADED[made.name] = made, source
        return [made.name]
    known, shown = ops(), os.path.relpath(source.file)
    if not os.path.isfile(source.file):
        raise UsageError(f"there is no file {shown}.")
    if not any(same_file(op.file, source.file) for op in DEFINED):
        source.load()
    own = {op.name: op for op in DEFINED if same_file(op.file, source.file)}
    if not own:
        raise UsageError(f"{shown} defines no op. Make one with fuzzops.Op.")
    for name, op in own.items():
        if name in known and name not in _LOADED:
            if same_file(known[name].file, source.file):
                continue
            raise UsageError(f"{shown} defines the op {name}, which exists already. Choose another name.")
        known[name], _LOADED[name] = op, source
    return list(own)


def sources(names: Sequence[str]) -> list[Source]:
    """What another process must load to have these ops."""
    return list(dict.fromkeys(_LOADED[name] for name in names if name in _LOADED))


def matches(name: str, globs: Sequence[str]) -> bool:
    """With no glob, every name does."""
    return not globs or any(fnmatchcase(name, glob) for glob in globs)


def matching(globs: Sequence[str]) -> list[str]:
    return [name for name in ops() if matches(name, globs)]


def select(globs: Sequence[str]) -> list[str]:
    """The ops that match, where each glob must match one."""
    for glob in globs:
        if not matching([glob]):
            raise unknown("op", glob, ops())
    return matching(globs)
