"""Templates: Python expressions that a worker evaluates and a reproducer prints.

A template is a constant in an adapter. A case's arguments reach it as variables and never as
source, so nothing from a corpus is evaluated. To print it, `render` replaces every part that
depends only on the arguments with its value, which leaves the plain call that ran.
"""

import ast
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from fuzzops.core.tensor import Shape

_PURE = (abs, all, any, bool, dict, float, int, isinstance, len, list, map, max, min, range, slice, str, sum)
_BUILTINS = {function.__name__: function for function in (*_PURE, enumerate, sorted, tuple, zip)}


def function(template: str, namespace: dict[str, Any], names: Iterable[str]) -> Callable[..., Any]:
    """`names` are an op's parameters, or constants of ours."""
    source = f"lambda {', '.join(names)}: ({template})"
    made: Callable[..., Any] = eval(compile(source, "<adapter>", "eval"), namespace)
    return made


def substituted(template: str, name: str, expression: str) -> str:
    """`template` with `expression` in place of the variable `name`."""

    class Substitution(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return ast.parse(expression, mode="eval").body if node.id == name else node

    return ast.unparse(Substitution().visit(ast.parse(f"({template})", mode="eval")))


@dataclass(frozen=True, eq=False)
class Code:
    """A value that exists only when the printed code runs. A tensor's shape is known beforehand."""

    source: str
    lengths: Shape = ()
    varies: bool = False
    """Whether only its rank is known."""

    @property
    def shape(self) -> Shape:
        if self.varies:
            raise TypeError("not known yet")
        return self.lengths

    @property
    def ndim(self) -> int:
        return len(self.lengths)

    def __eq__(self, other: object) -> bool:
        raise TypeError("not known yet")

    def __bool__(self) -> bool:
        raise TypeError("not known yet")


def literal(value: Any) -> ast.expr:
    """The expression for plain data. Raises TypeError for anything else."""
    if isinstance(value, Code):
        return ast.parse(value.source, mode="eval").body
    if isinstance(value, float) and not math.isfinite(value):
        return ast.parse(f"float('{value}')", mode="eval").body
    if value is ...:
        return ast.Constant(...)
    if value is None or type(value) in (bool, int, float, str):
        return ast.parse(repr(value), mode="eval").body
    if isinstance(value, (tuple, list)):
        return (ast.Tuple if isinstance(value, tuple) else ast.List)(
            [literal(item) for item in value], ast.Load()
        )
    if isinstance(value, dict):
        return ast.Dict([literal(key) for key in value], [literal(item) for item in value.values()])
    if isinstance(value, slice):
        parts = (value.start, value.stop, None if value.step == 1 else value.step)
        return ast.Slice(*(None if part is None else literal(part) for part in parts))
    raise TypeError(f"{type(value).__name__} has no literal")


class _Folder(ast.NodeTransformer):
    def __init__(self, values: Mapping[str, Any]) -> None:
        self._scope = {"__builtins__": _BUILTINS, **values}

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.expr):
            try:
                return literal(eval(compile(ast.Expression(node), "<adapter>", "eval"), dict(self._scope)))
            except Exception:
                pass  # It needs the framework, so only its parts can be folded.
        return super().visit(node)

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        test = self.visit(node.test)
        if isinstance(test, ast.Constant):
            return self.visit(node.body if test.value else node.orelse)
        if isinstance(test, ast.Tuple) and all(isinstance(item, ast.Constant) for item in test.elts):
            return self.visit(node.body if test.elts else node.orelse)
        return ast.IfExp(test, self.visit(node.body), self.visit(node.orelse))

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name))]) if name.isidentifier():
                return ast.Attribute(owner, name, ast.Load())
        keywords = []
        for keyword in node.keywords:
            if keyword.arg is None and isinstance(keyword.value, ast.Dict):
                pairs = zip(keyword.value.keys, keyword.value.values, strict=True)
                keywords += [ast.keyword(ast.literal_eval(key), value) for key, value in pairs if key]
            else:
                keywords.append(keyword)
        arguments: list[ast.expr] = []
        for argument in node.args:
            match argument:
                case ast.Starred(ast.Tuple(items)):
                    arguments += items
                case _:
                    arguments.append(argument)
        return ast.Call(node.func, arguments, keywords)


class _SlicesAsCalls(ast.NodeTransformer):
    """Python has the colon only directly within brackets."""

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        def item(part: ast.expr) -> Any:
            return self.generic_visit(part) if isinstance(part, ast.Slice) else self.visit(part)

        key = node.slice
        key = ast.Tuple(list(map(item, key.elts)), ast.Load()) if isinstance(key, ast.Tuple) else item(key)
        return ast.Subscript(self.visit(node.value), key, node.ctx)

    def visit_Slice(self, node: ast.Slice) -> ast.expr:
        parts = [part or ast.Constant(None) for part in (node.lower, node.upper, node.step)]
        return ast.Call(ast.Name("slice", ast.Load()), parts, [])


def render(template: str, values: Mapping[str, Any]) -> str:
    tree = _Folder(values).visit(ast.parse(f"({template})", mode="eval").body)
    tree = _SlicesAsCalls().visit(tree)
    match tree:
        case ast.Call(ast.Name("setattr"), [owner, ast.Constant(str(name)), value]):
            return f"{ast.unparse(owner)}.{name} = {ast.unparse(value)}"
        case ast.Call(ast.Attribute(owner, "__setitem__"), [ast.Subscript(_, key), value]):
            return f"{ast.unparse(ast.Subscript(owner, key, ast.Load()))} = {ast.unparse(value)}"
    return ast.unparse(tree)
