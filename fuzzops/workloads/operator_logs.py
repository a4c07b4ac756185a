"""The format of PyTorch's `operator_inp_logs` and of BackendBench. Its Python is parsed, and never run.

Operator: aten.add.Tensor
cnt: 12, ((T([768, 128], f16, stride=(1, 768)), T([128], f16)), {'alpha': 2})
"""

import ast
import math
import re
import warnings
from typing import Any

from fuzzops.workloads.api_call import MOST_DEPTH, Blank, Malformed, Opaque, blank
from fuzzops.workloads.aten_call import AtenCall

MARK = re.compile(r"^\ufeff?[ \t]*(Operator:|cnt: ?\d)", re.MULTILINE)
_HEADING = re.compile(r"Operator:\s*([\w.]+)\s*(#.*)?")
_CALL = re.compile(r"cnt:\s*(\d{1,18})\s*,\s*(.*)")
_KINDS = {"f": "float", "bf": "bfloat", "c": "complex", "i": "int", "u": "uint", "f8": "float8_"}
_SHORT_DTYPE = re.compile(r"(f8(?=e)|bf|[fciu])(\d+|e\dm\d\w*)")
_WORDS = {"inf": math.inf, "nan": math.nan, "b8": "bool"}


def _word(name: str) -> Any:
    if short := _SHORT_DTYPE.fullmatch(name):
        return _KINDS[short[1]] + short[2]
    return _WORDS.get(name, Opaque(name))


def _tensor(args: tuple[Any, ...], keywords: dict[str | None, Any]) -> Blank:
    """A device may follow. The target decides on that."""
    fields = dict(zip(("size", "dtype", "stride", "device"), args, strict=False))
    if len(args) > len(fields) or keywords.keys() - ({"stride", "device"} - fields.keys()) or len(args) < 2:
        raise Malformed("a tensor is written as T([2, 3], f16) or T([2, 3], f16, stride=(1, 2))")
    dtype = _word(args[1]) if isinstance(args[1], str) else None
    strides = fields.get("stride", keywords.get("stride"))
    return blank(args[0], dtype if isinstance(dtype, str) else args[1], strides, str)


def _value(node: ast.expr | None, depth: int = 0) -> Any:
    if depth > MOST_DEPTH:
        raise Malformed(f"brackets are nested more than {MOST_DEPTH} deep")

    def values(nodes: Any) -> tuple[Any, ...]:
        return tuple(_value(part, depth + 1) for part in nodes)

    match node:
        case ast.Constant(None | int() | float() | complex() | str() as constant):
            return constant
        case ast.UnaryOp(ast.USub(), operand) if type(number := values([operand])[0]) in (
            int,
            float,
            complex,
        ):
            return -number
        case ast.BinOp(
            ast.Constant() | ast.UnaryOp(), ast.Add() | ast.Sub(), ast.Constant(complex() as imaginary)
        ):
            if type(real := values([node.left])[0]) is float or (type(real) is int and abs(real) < 2**63):
                return real + (imaginary if isinstance(node.op, ast.Add) else -imaginary)
        case ast.List(parts) | ast.Tuple(parts):
            return values(parts)
        case ast.Name(name):
            return _word(name)
        case ast.Attribute(ast.Name("torch" | "th"), name):
            return name
        case ast.Call(ast.Name("T"), args, keywords):
            return _tensor(values(args), {word.arg: _value(word.value, depth + 1) for word in keywords})
        case ast.Call(ast.Attribute(ast.Name("torch" | "th"), "Size"), [lengths]):
            return _value(lengths, depth + 1)
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return Opaque(f"{name}(...)")
    raise Malformed("an argument is neither a tensor nor a literal")


def _tree(text: str) -> ast.expr:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError) as error:
        raise Malformed(f"its arguments cannot be read: {error.args[0]}") from None
    except (RecursionError, MemoryError):
        raise Malformed("its arguments are nested too deeply") from None


class Log:
    """Reads the lines of one file in turn, since a call is of the operator that was last named."""

    def __init__(self) -> None:
        self._operator = ""

    def parse(self, line: str) -> AtenCall | None:
        if line.startswith("Operator"):
            self._operator = heading[1] if (heading := _HEADING.fullmatch(line)) else ""
            if not heading:
                raise Malformed("it names no operator, as `Operator: aten.add.Tensor` does")
            return None
        if not (call := _CALL.fullmatch(line)):
            raise Malformed("it is no call, such as `cnt: 1, ((T([2], f32),), {})`")
        if not self._operator:
            raise Malformed("no line before it names its operator")
        tree = _tree(call[2])
        # The oldest logs have the arguments in quotes.
        if isinstance(tree, ast.Constant) and isinstance(tree.value, str):
            tree = _tree(tree.value)
        match tree:
            case ast.Tuple([ast.Tuple() | ast.List() as args, ast.Dict(keys, values)]):
                keywords = {str(_value(key)): _value(value) for key, value in zip(keys, values, strict=True)}
                return AtenCall(self._operator, _value(args), keywords, int(call[1]))
        raise Malformed("its arguments must be a tuple and a dict, as in `((T([2], f32),), {})`")
