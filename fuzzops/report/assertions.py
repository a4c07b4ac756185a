"""Turns the statements of a reproducer, which prints and exits, into those of a test, which asserts.

It knows what any release has written. Other statements are copied as they are.
"""

import ast
import copy
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from fuzzops.core.tensor import Shape
from fuzzops.corpus.excerpts import names_in

_EXIT_HANDLING = {"libc", "atexit"}


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


def _status(statement: ast.stmt) -> ast.expr | None:
    """With which it exits, if it does."""
    match statement:
        case ast.Raise(ast.Call(ast.Name("SystemExit"), [status])):
            return status
    return None


def _fails(statements: Sequence[ast.stmt]) -> bool:
    status = _status(statements[-1]) if statements else None
    return isinstance(status, ast.Constant) and status.value == 1


def _asserted(test: ast.expr) -> str:
    # With the usual eight digits, a wrong value may be printed as the right one is.
    if ast.unparse(test) == "right.all()":
        return "assert right.all(), f'expected {expected.tolist()}, got {actual.tolist()}'"
    return f"assert {ast.unparse(test)}"


class Assertions:
    def __init__(
        self, script: str, shape: Shape | None = None, gradient_shapes: Sequence[Shape] = ()
    ) -> None:
        """`shape` is that of the first result. Both are for a call that is only meant to return."""
        self._script, self._shape, self._gradient_shapes = script, shape, gradient_shapes

    def copied(self, statement: ast.stmt) -> list[str]:
        """With its own line breaks."""
        if getattr(statement, "decorator_list", None):
            return ast.unparse(statement).splitlines()
        return textwrap.dedent(ast.get_source_segment(self._script, statement, padded=True) or "").split("\n")

    def _block(self, heading: str, statements: Sequence[ast.stmt]) -> list[str]:
        return [heading, *indented(self.lines(statements) or ["pass"])]

    def _read(self, value: ast.expr) -> Iterator[str]:
        """A result is still read, which waits for a framework that computes on another thread."""
        source = ast.unparse(value)
        if isinstance(value, ast.Name) or source == "repr(error)":
            return
        yield f"actual = {source}"
        if self._gradient_shapes and "gradients" in names_in(value):
            yield f"for gradient, shape in zip(actual, {list(self._gradient_shapes)}):"
            yield "    assert gradient is None or gradient.shape == shape"
        elif self._shape is not None and not (isinstance(value, ast.ListComp) or source.startswith("repr(")):
            yield f"assert actual.shape == {self._shape}"

    def _attempt(self, attempt: ast.Try) -> list[str]:
        (handler,) = attempt.handlers
        if "SystemExit" in names_in(handler.type or handler):
            return self.lines(attempt.body)
        # A call that may raise has no shape that it must give.
        loose = Assertions(self._script)
        if _fails(attempt.orelse):
            return loose._block("with pytest.raises(Exception):", attempt.body)
        if not (handling := loose.lines(handler.body)):
            return loose._block(
                "with contextlib.suppress(Exception):  # It may refuse the call.", attempt.body
            )
        name = f" as {handler.name}" if handler.name in names_in(ast.parse("\n".join(handling))) else ""
        heading = f"except {ast.unparse(handler.type or ast.Name('BaseException'))}{name}:"
        return [*loose._block("try:", attempt.body), heading, *indented(handling)]

    def _statement(self, statement: ast.stmt) -> Iterable[str]:
        match _status(statement):
            case ast.IfExp(test, ast.Constant(0), ast.Constant(1)):
                return [_asserted(test)]
            case ast.Constant(0):
                return ["return  # It may refuse the call."]
            case ast.Constant(1):
                return ["pytest.fail('the bug is there')"]
        match statement:
            case ast.Expr(ast.Call(ast.Name("print"), [ast.Constant("actual:"), value])):
                return self._read(value)
            case ast.Expr(ast.Call(ast.Name("print"), [ast.Constant("afterwards:"), value])):
                return [f"assert {ast.unparse(value)}.tolist() == [1], 'the device no longer works'"]
            case ast.Expr(ast.Call(ast.Name("print") | ast.Attribute(_, "set_printoptions"))):
                return []
            case ast.Assign([ast.Name("_printed")]):
                return []
            case ast.Assign() | ast.Expr() if names_in(statement) & _EXIT_HANDLING:
                # The test sees for itself whether the process reached its end.
                return []
            case ast.If(ast.UnaryOp(ast.Not(), test), body, []) if _fails(body):
                return [_asserted(test)]
            case ast.Try(handlers=[_], finalbody=[]) if not statement.orelse or _fails(statement.orelse):
                return self._attempt(statement)
            case ast.With([item], body) if "_printed" in names_in(item):
                return self.lines(body)
            case ast.With() | ast.For(orelse=[]) if names_in(statement) & {"print", "SystemExit"}:
                bare = copy.copy(statement)
                bare.body = [ast.Pass()]
                return self._block(ast.unparse(bare).partition("\n")[0], statement.body)
        return self.copied(statement)

    def lines(self, statements: Sequence[ast.stmt]) -> list[str]:
        return [line for statement in statements for line in self._statement(statement)]
