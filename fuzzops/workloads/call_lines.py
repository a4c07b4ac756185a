"""PaddleAPITest's format: one traced call on a line. It looks like Python, and is never given to Python."""

import math
import re
from typing import Any, cast

from fuzzops.workloads.api_call import MOST_DEPTH, ApiCall, Blank, Malformed, Opaque, blank, dtype_named

# The usual tensor is one token, which makes a line twice as fast to read.
_TOKEN = re.compile(
    r"""Tensor\(\[[0-9, ]{0,200}\], ?"\w+"\)|"[^"]*"|'[^']*'|\#.*"""
    r"|[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[Lj]?|[-+]?[A-Za-z_][\w.]*|\.\.\.|\S",
    re.ASCII,
)
_WORDS: dict[str, Any] = {"None": None, "True": True, "False": False, "Ellipsis": ..., "...": ...}
_WORDS |= {
    f"{sign}{module}{name}": float(f"{sign}{name}")
    for sign in ("", "-", "+")
    for module in ("", "math.", "numpy.", "np.")
    for name in ("inf", "nan")
}
_CLOSING = {"(": ")", "[": "]"}
_LONGEST_NUMBER = 400


def _number(token: str) -> Any:
    digits = token.removesuffix("L")
    if len(digits) > _LONGEST_NUMBER:
        raise Malformed(f"a number has more than {_LONGEST_NUMBER} digits")
    try:
        return int(digits) if digits.lstrip("+-").isdigit() else (complex if "j" in digits else float)(digits)
    except ValueError:
        raise Malformed(f"{token!r} is out of place") from None


def _tensor(items: list[Any], keywords: dict[str, Any]) -> Blank:
    """A place may follow the dtype. The target decides on that, and on which inputs get a gradient."""
    if len(items) < 2:
        raise Malformed("a tensor needs a shape and a dtype")
    if len(items) > 3 or not all(isinstance(place, Opaque | str | None) for place in items[2:]):
        raise Malformed("only a place may follow a tensor's dtype without a keyword")
    for name in keywords:
        if name not in ("place", "stop_gradient", "is_contiguous", "strides"):
            raise Malformed(f"a tensor has no {name[:40]}")
    if not keywords.get("is_contiguous", True) and keywords.get("strides") is None:
        raise Malformed("a tensor that is not contiguous needs its strides")
    return blank(items[0], items[1], keywords.get("strides"))


def _real(number: float) -> float:
    """An integer past the range of floats becomes infinite."""
    return float(str(number))


def _made(name: str, items: list[Any], keywords: dict[str, Any]) -> Any:
    if name == "Tensor":
        return _tensor(items, keywords)
    if keywords:
        return Opaque(f"{name}(...)")
    if name in ("list", "tuple"):
        return items if name == "list" else tuple(items)
    if name == "slice" and 1 <= len(items) <= 3:
        return slice(*items)
    if name == "complex" and len(items) == 2 and all(type(item) in (int, float) for item in items):
        return complex(*map(_real, items))
    match name, items:
        case "paddle.Size", [list(lengths)]:
            return lengths
        case "Dtype" | "VarType" | "type", [Opaque(text) | str(text)]:
            return dtype_named(text)
        case (("float" | "numpy.float32" | "numpy.float64"), [item]):
            number = _WORDS.get(item) if isinstance(item, str) else item
            if type(number) in (int, float):
                return _real(cast(float, number))
        case (("numpy.int32" | "numpy.int64"), [int(number)]):
            return int(number)
    return Opaque(f"{name}(...)")


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens: list[str] = _TOKEN.findall(text)[::-1]
        if self._tokens and self._tokens[0][0] == "#":
            del self._tokens[0]
        self._tokens.insert(0, "")

    def items(self, depth: int) -> tuple[list[Any], dict[str, Any]]:
        """What stands between the next bracket and its partner."""
        if depth > MOST_DEPTH:
            raise Malformed(f"brackets are nested more than {MOST_DEPTH} deep")
        tokens, items, keywords = self._tokens, list[Any](), dict[str, Any]()
        closing = _CLOSING[tokens.pop()]
        while tokens[-1] != closing:
            if len(tokens) > 2 and tokens[-2] == "=" and tokens[-1].isidentifier():
                name, _ = tokens.pop(), tokens.pop()
                if name in keywords:
                    raise Malformed(f"{name} is given twice")
                keywords[name] = self.value(depth)
            else:
                items.append(self.value(depth))
            if tokens[-1] == ",":
                tokens.pop()
            elif tokens[-1] != closing:
                raise Malformed(f"{tokens[-1][:20]!r} is out of place" if tokens[-1] else "it ends too early")
        tokens.pop()
        return items, keywords

    def value(self, depth: int) -> Any:
        tokens = self._tokens
        if not (token := tokens[-1]):
            raise Malformed("it ends too early")
        if token in _CLOSING:
            return _made("list" if token == "[" else "tuple", *self.items(depth + 1))
        tokens.pop()
        if token in _WORDS:
            return _WORDS[token]
        if token[0] in "\"'" and token[1:]:
            return token[1:-1]
        if token.startswith("Tensor(["):
            lengths, _, dtype = token[8:-2].partition("]")
            parts = lengths.rstrip(", ").split(",") if lengths.strip() else []
            return blank([_number(part.strip()) for part in parts], dtype.lstrip(', "'))
        if not (token[0].isalpha() or token[0] == "_"):
            return _number(token)
        return _made(token, *self.items(depth + 1)) if tokens[-1] in _CLOSING else Opaque(token)

    def call(self) -> ApiCall:
        tokens = self._tokens
        if len(tokens) < 3 or not tokens[-1][0].isalpha() or tokens[-2] != "(":
            raise Malformed('it is no call, such as paddle.abs(Tensor([2],"float32"))')
        return ApiCall(tokens.pop(), *self.items(1))

    def end(self) -> None:
        if self._tokens[-1]:
            raise Malformed(f"{self._tokens[-1][:20]!r} follows the end")


def parse(line: str) -> ApiCall:
    parser = _Parser(line)
    call = parser.call()
    parser.end()
    return call


def literal(text: str) -> Any:
    """One value, as an argument is written."""
    parser = _Parser(text)
    value = parser.value(0)
    parser.end()
    return value


def _written(value: Any) -> str:
    match value:
        case Blank(shape, dtype, strides):
            layout = f",is_contiguous=False,strides={list(strides)}" if strides else ""
            return f'Tensor({list(shape)},"{dtype}"{layout})'
        case list() | tuple():
            items = "".join(f"{_written(element)}," for element in value)
            return f"list[{items}]" if isinstance(value, list) else f"tuple({items})"
        case slice():
            return f"slice({_written(value.start)},{_written(value.stop)},{_written(value.step)})"
        case complex():
            return f"complex({_written(value.real)},{_written(value.imag)})"
        case str():
            return f'"{value}"'
        case float() if not math.isfinite(value):
            return "-math.inf" if value < 0 else f"math.{value}"
    return repr(value)


def write(call: ApiCall) -> str:
    items = [*map(_written, call.args), *(f"{name}={_written(v)}" for name, v in call.keywords.items())]
    return f"{call.api}({''.join(f'{item}, ' for item in items)})"
