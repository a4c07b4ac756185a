"""Shapes with named axes, in jaxtyping's syntax. This loads only the standard library."""

import ast
import bisect
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

Lengths = Mapping[str, int]

_ARITHMETIC = (ast.Expression, ast.BinOp, ast.UnaryOp, ast.USub, ast.Name, ast.Load, ast.Constant)
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod)
_SEARCHED = range(1, 2**31)
ELLIPSIS = "batch"
"""The name of the axes that `...` stands for."""


class Axis(NamedTuple):
    expression: str
    is_variadic: bool = False
    may_be_one: bool = False


@lru_cache(maxsize=4096)
def _compiled(expression: str) -> CodeType:
    """Raises ValueError for anything but arithmetic on names and whole numbers."""
    try:
        tree = ast.parse(expression, mode="eval")
    except SyntaxError:
        tree = None
    if not tree or not all(
        isinstance(node, _ARITHMETIC + _OPERATORS) and type(getattr(node, "value", 0)) is int
        for node in ast.walk(tree)
    ):
        raise ValueError(f"{expression!r} is neither a name nor a length, nor arithmetic such as 2*D")
    return compile(tree, "<shape>", "eval")


def names_in(expression: str) -> tuple[str, ...]:
    return _compiled(expression).co_names


def length(expression: str, lengths: Lengths) -> int:
    return int(eval(_compiled(expression), {"__builtins__": {}}, lengths))


def substituted(expression: str, expressions: Mapping[str, str]) -> str:
    return re.sub(r"\w+", lambda m: f"({expressions[m[0]]})" if m[0] in expressions else m[0], expression)


def _axis(word: str, anonymous: str) -> Axis:
    if word == "...":
        return Axis(ELLIPSIS, True)
    body = word.lstrip("#*")
    marks, body = word.removesuffix(body), re.sub(r"^\w+=|[{}]", "", body)
    if len(set(marks)) < len(marks) or ("*" in marks and not body.isidentifier()):
        raise ValueError(f"{word!r} is no axis. Write *name for any number of axes, and #name for one or 1")
    names_in(body)
    return Axis(anonymous if body.startswith("_") else body, "*" in marks, marks == "#")


def parsed(text: object, owner: str) -> tuple[Axis, ...]:
    """The shape of the tensor `owner`. Raises ValueError."""
    if isinstance(text, (tuple, list)):
        text = " ".join(map(str, text))
    if not isinstance(text, str):
        raise ValueError('it must be a string, such as "B S D"')
    if "," in text:
        raise ValueError("axes are separated by spaces, not by commas")
    axes = tuple(_axis(word, f"{owner}_axis_{place}") for place, word in enumerate(text.split()))
    if sum(axis.is_variadic for axis in axes) > 1:
        raise ValueError("only one part of a shape can stand for several axes")
    if any(not names_in(axis.expression) and length(axis.expression, {}) < 0 for axis in axes):
        raise ValueError("a length cannot be negative. Give the axis a name, and it is drawn")
    return axes


def expanded(axes: Iterable[Axis], ranks: Mapping[str, int]) -> tuple[Axis, ...]:
    """With `ranks[name]` axes, called `name_0` and so on, in place of each variadic one."""
    found: list[Axis] = []
    for axis in axes:
        if axis.is_variadic:
            found += (Axis(f"{axis.expression}_{place}") for place in range(ranks[axis.expression]))
        else:
            found.append(axis)
    return tuple(found)


def _root(expression: str, name: str, wanted: int, known: Lengths) -> int:
    """The expression is taken to rise or fall with `name`."""

    def at(value: int) -> int:
        return length(expression, {**known, name: value})

    sign = 1 if at(_SEARCHED[-1]) >= at(_SEARCHED[0]) else -1
    return _SEARCHED[0] + bisect.bisect_left(_SEARCHED, sign * wanted, key=lambda value: sign * at(value))


def solved(
    equations: Sequence[tuple[str, int]], known: Lengths, listed: Mapping[str, Sequence[int]]
) -> Lengths | None:
    """Lengths that give each expression its value, and that are among those `listed` for their names."""
    pending = []
    for expression, wanted in equations:
        if unknown := [name for name in names_in(expression) if name not in known]:
            pending.append((unknown != [expression], len(unknown), unknown, expression, wanted))
        elif length(expression, known) != wanted:
            return None
    if not pending:
        return known
    is_composite, count, unknown, expression, wanted = min(pending)
    name = min(unknown, key=lambda name: len(listed.get(name, _SEARCHED)))
    candidates: Sequence[int] = listed.get(name, range(1, wanted + 1))
    if count == 1:
        root = _root(expression, name, wanted, known) if is_composite else wanted
        candidates = [root] if name not in listed or root in candidates else []
    solutions = (solved(equations, {**known, name: value}, listed) for value in candidates)
    return next((solution for solution in solutions if solution is not None), None)
