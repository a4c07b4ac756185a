"""The format of PaddlePaddle/benchmark: a JSON list of configs, whose shapes and values are strings."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta, Struct

from fuzzops.core.documents import LONGEST_QUOTE, Damaged, convert
from fuzzops.workloads import call_lines
from fuzzops.workloads.api_call import MOST_DEPTH, Blank, Malformed, blank

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"({_STRING})|(?://|#)[^\n]*")
_MARK = re.compile(rf"{_STRING}|[][{{}}]")
_FIELDS = "op|config_id|repeat|atol|paddle_api|torch_api"
_START = re.compile(rf'\{{\s*"(?:param_info"|(?:{_FIELDS})"(?!\s*:\s*\{{))')
_UNCLOSED = re.compile(r"\[[-\d\sL,]*[\dL]")
_BETWEEN = re.compile(r"[\s,]*")


@dataclass(frozen=True)
class Config:
    op: str
    parameters: Mapping[str, Any]
    number: int = 0
    """Its `config_id`, or else its place in the file."""
    repeat: int | None = None
    atol: float | None = None
    api: str = ""


_AMOUNTS = ("config_id", "repeat", "atol")
"""Numbers that a file may also give as strings."""


class _ConfigFields(Struct):
    op: str
    param_info: dict[str, Any]
    """A parameter's fields depend on its type, and its value is a Python literal."""
    config_id: Annotated[int, Meta(ge=0, le=2**63 - 1, description="a whole number, at least 0")] | None = (
        None
    )
    repeat: Annotated[int, Meta(ge=1, le=2**63 - 1, description="a whole number, at least 1")] | None = None
    atol: Annotated[float, Meta(ge=0, lt=2.0**63, description="a number, at least 0")] | None = None
    paddle_api: Annotated[str, Meta(description="the name of a function")] | None = None


def _variable(info: Any, batch: int) -> Blank:
    if not isinstance(info, dict):
        raise Malformed("a Variable must be an object")
    shape = info.get("shape")
    if isinstance(shape, str):
        # Paddle's tool drops the brackets unread, so its own files lack one here and there.
        shape = call_lines.literal(f"{shape}]" if _UNCLOSED.fullmatch(shape) else shape)
    lengths = [batch if n == -1 else n for n in shape] if isinstance(shape, (list, tuple)) else shape
    return blank(lengths, info.get("dtype"))


def _parameter(info: Any, batch: int) -> Any:
    kind = info.get("type") if isinstance(info, dict) else None
    if kind in ("Variable", "numpy.ndarray"):
        return _variable(info, batch)
    if kind == "list<Variable>":
        # Some tools sort the keys, which puts x10 before x2.
        names = sorted(info.keys() - {"type"}, key=lambda name: (len(name), name))
        return [_variable(info[name], batch) for name in names]
    if not isinstance(kind, str):
        raise Malformed("it needs a type, and a value or a shape")
    if "value" not in info:
        raise Malformed(f"it needs a value, since its type is {kind[:LONGEST_QUOTE]!r} and not 'Variable'")
    if not isinstance(value := info["value"], str):
        return value
    if kind in ("string", "str") and value != "None":
        return value
    value = call_lines.literal({"true": "True", "false": "False"}.get(value, value))
    return float(value) if kind == "float" and type(value) is int and abs(value) < 2**53 else value


def _amount(name: str, value: Any) -> Any:
    try:
        value = call_lines.literal(value) if isinstance(value, str) else value
    except Malformed:
        raise Malformed(f'"{name}" must be a number, not "{value[:LONGEST_QUOTE]}"') from None
    # A tool that has only floats writes 7 back as 7.0.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _fields(document: Any) -> _ConfigFields:
    try:
        given = convert(document, dict[str, Any], "a config")
        amounts = {key: _amount(key, given[key]) for key in _AMOUNTS if key in given}
        return convert(given | amounts, _ConfigFields, "a config")
    except Damaged as error:
        raise Malformed(str(error)) from None


def _config(document: Any, place: int, batch: int) -> Config:
    fields, parameters = _fields(document), {}
    for name, info in fields.param_info.items():
        try:
            parameters[name] = _parameter(info, batch)
        except Malformed as error:
            raise Malformed(f"{name[:LONGEST_QUOTE]}: {error}") from None
    number = place if fields.config_id is None else fields.config_id
    return Config(fields.op, parameters, number, fields.repeat, fields.atol, fields.paddle_api or "")


def _element(text: str, start: int, stop: int) -> tuple[Any, int]:
    """The JSON value at `start`, and its end. It is cut out, since an error counts all lines before it."""
    depth = 0
    if text[start] not in '[{"':
        # A number has no mark at its end, and the search would run on through the file.
        stop = min(stop, start + 64)
    for mark in _MARK.finditer(text, start, stop):
        depth += (mark[0] in "[{") - (mark[0] in "]}")
        if depth > MOST_DEPTH:
            raise Malformed(f"brackets are nested more than {MOST_DEPTH} deep")
        if depth <= 0:
            stop = mark.end()
            break
    try:
        value, length = json.JSONDecoder().raw_decode(text[start:stop])
    except json.JSONDecodeError as error:
        raise Malformed(f"it is not JSON: {error.msg} in its line {error.lineno}") from None
    except ValueError:
        raise Malformed("a number has too many digits") from None
    return value, start + length


def parse(text: str, batch: int) -> Iterator[tuple[int, Config | Malformed]]:
    """Each config with its first line. After one that is not JSON, the next is sought by its first key."""
    text = _COMMENT.sub(lambda found: found[1] or "", text).rstrip()
    at = len(text) - len(text.lstrip())
    is_list = text.startswith("[", at)
    at, line, counted, place, stop = at + is_list, 1, 0, 0, 0
    while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        if is_list and text[at : at + 2] == "]":
            return
        line, counted = line + text.count("\n", counted, at), at
        if stop <= at:
            stop = found.start() if (found := _START.search(text, at + 1)) else len(text)
        start, at = at, stop
        try:
            fields, at = _element(text, start, stop)
            yield line, _config(fields, place, batch)
        except Malformed as error:
            yield line, error
        place += 1
    if is_list:
        yield line + text.count("\n", counted), Malformed("the list has no end, so the file may be cut short")


def _info(value: Any) -> dict[str, Any]:
    if isinstance(value, Blank):
        return {"dtype": value.dtype, "shape": str(list(value.shape)), "type": "Variable"}
    if isinstance(value, (list, tuple)) and value and all(isinstance(element, Blank) for element in value):
        return {
            **{f"x{place}": _info(element) for place, element in enumerate(value)},
            "type": "list<Variable>",
        }
    if value is None or isinstance(value, str):
        return {"type": "string", "value": str(value)}
    if isinstance(value, float) and not math.isfinite(value):
        return {"type": "float", "value": str(value)}
    if not isinstance(value, (int, float, list, tuple)) or re.search(r"\w\[|slice|Ellipsis", repr(value)):
        raise Malformed(f"a config cannot hold the argument {value!r}")
    return {"type": type(value).__name__, "value": repr(value)}


def write(op: str, parameters: Mapping[str, Any]) -> str:
    config = {"op": op, "param_info": {name: _info(value) for name, value in parameters.items()}}
    return json.dumps([config], indent=4)
