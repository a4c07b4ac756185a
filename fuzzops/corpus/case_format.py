"""The "case" of `case.json`: tensors, the calls made on them, and how a mode is given those."""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from fuzzops.core import catalogue, dtypes, guards
from fuzzops.core.case import FIRST_RESULT, Call, Case, Ref, with_members
from fuzzops.core.changing_number import MOST_CALLS, earlier_calls
from fuzzops.core.compile_options import Choice, CompileOptions, Dimension, Number
from fuzzops.core.documents import LONGEST_QUOTE, Damaged, at_most, convert, inside
from fuzzops.core.dtypes import Array
from fuzzops.core.op import NAME, REQUIRED, Invalid
from fuzzops.core.tensor import MAX_ELEMENTS, Tensor
from fuzzops.corpus import tensor_format
from fuzzops.reference.expectation import Expectation, check_dimensions

MAX_TENSORS, MAX_CALLS = 256, 128
# These become variables of a program, where no other name is like them.
_GRAPH_NAME = re.compile(r"[xt][0-9]{1,4}", re.ASCII)


_Position = Annotated[int, Meta(ge=0, le=MAX_ELEMENTS - 1)]
_Finite = Annotated[float, Meta(gt=-1e300, lt=1e300, description="a finite number")]
_Axis = Annotated[tuple[str, int], Meta(description="a pair of a tensor's name and an axis")]
_Plain = Annotated[
    bool | int | str | list[str],
    Meta(description="a plain value: true, false, a whole number, a string or a list of strings"),
]


class _CallHeading(Struct, kw_only=True):
    op: str
    in_place: bool | None = None


class CaseHeading(Struct):
    """As much of a case as names its op and its dtypes."""

    calls: list[_CallHeading]
    tensors: Any = None

    @property
    def dtypes(self) -> list[str]:
        tensors = self.tensors.values() if isinstance(self.tensors, dict) else ()
        return [str(tensor.get("dtype")) for tensor in tensors if isinstance(tensor, dict)]

    @property
    def op(self) -> str:
        return "+".join(f"{call.op}_" if call.in_place else call.op for call in self.calls)


class CallFields(_CallHeading, kw_only=True):
    args: dict[str, Any]
    results: list[str] | None = None
    seeded: list[_Position] | None = None


class _DimensionFields(Struct):
    axes: list[_Axis]
    first: int


class _OptionFields(Struct):
    name: str
    value: _Plain
    tensor: str | None = None


class _NumberFields(Struct):
    values: Annotated[list[int | _Finite], at_most(MOST_CALLS, "values")]
    arguments: list[str]
    item: bool | None = None


class CaseFields(Struct):
    tensors: Annotated[dict[str, Any], at_most(MAX_TENSORS, "tensors")]
    """`tensor_format` reads those that are used."""
    calls: Annotated[list[CallFields], at_most(MAX_CALLS, "calls")]
    outputs: list[str] | None = None
    upstream: list[_Finite] | None = None
    probe: str | None = None
    guard: str | None = None
    stored: list[str] | None = None
    dynamic: list[_DimensionFields] | None = None
    options: list[_OptionFields] | None = None
    number: _NumberFields | None = None


def _encode_argument(value: Any) -> Any:
    if isinstance(value, Ref):
        return {"tensor": value.name}
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    return list(map(_encode_argument, value)) if isinstance(value, tuple) else value


def _decode_argument(name: str, value: Any, tensors: set[str]) -> Any:
    match value:
        case {"tensor": str(tensor)} if tensor in tensors:
            return Ref(tensor)
        case {"float": "nan" | "inf" | "-inf" as text}:
            return float(text)
        case list() if len(value) > 2 * tensor_format.MAX_RANK:
            raise Damaged(
                f"argument {name[:LONGEST_QUOTE]} is past the limit of {2 * tensor_format.MAX_RANK} entries"
            )
        case list():
            return tuple(_decode_argument(name, item, tensors) for item in value)
        case None | bool() | float() | str():
            return value
        case int() if dtypes.fits(value, "int64"):
            return value
    raise Damaged(
        f"argument {name[:LONGEST_QUOTE]} is no tensor of the case, string, 64-bit number or list of them"
    )


def _encode_call(call: Call) -> dict[str, Any]:
    args = {name: _encode_argument(value) for name, value in call.args.items()}
    seeded = [] if call.seeded == FIRST_RESULT else list(call.seeded)
    more = {"results": list(call.results), "in_place": call.in_place, "seeded": seeded}
    return {"op": call.op, "args": args, **{key: value for key, value in more.items() if value}}


def encode(case: Case, files: dict[str, Array]) -> dict[str, Any]:
    compile_options = case.compile_options
    optional = {
        "outputs": list(case.outputs),
        "upstream": list(case.upstream),
        "probe": case.probe,
        "guard": case.guard,
        "stored": list(compile_options.stored),
        "dynamic": [
            {"axes": list(map(list, dimension.axes)), "first": dimension.first}
            for dimension in compile_options.dynamic
        ],
        "options": [
            {"name": name, "value": _encode_argument(value), **({"tensor": tensor} if tensor else {})}
            for name, value, tensor in compile_options.choices
        ],
        "number": (number := compile_options.number)
        and {"values": list(number.values), "arguments": list(number.arguments), "item": number.is_item},
    }
    return {
        "tensors": {name: tensor_format.encode(name, tensor, files) for name, tensor in case.tensors.items()},
        "calls": list(map(_encode_call, case.calls)),
        **{key: value for key, value in optional.items() if value},
    }


def _call(fields: CallFields, names: set[str]) -> Call:
    if not NAME.fullmatch(op := fields.op):
        raise Damaged('"op" is no name')
    args = {name: _decode_argument(name, value, names) for name, value in fields.args.items()}
    if declared := catalogue.ops().get(op):
        # An op may gain optional parameters, which older entries lack.
        args = {
            name: value for name, value in declared.completed(args).items() if value is not REQUIRED
        } | args
    seeded = list(FIRST_RESULT) if fields.seeded is None else fields.seeded
    if not seeded or seeded != sorted(set(seeded)):
        raise Damaged('"seeded" must hold positions of results, in rising order')
    return Call(op, args, tuple(fields.results or ()), bool(fields.in_place), tuple(seeded))


def _tensor(stored: dict[str, Any], name: str, folder: Path) -> Tensor:
    with inside(f"tensor {name[:LONGEST_QUOTE]}"):
        return tensor_format.decode(stored[name], folder)


def _arguments(call: Call, stored: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Of a single call. An earlier argument's tensor is passed again if it has that argument's name."""
    operands: dict[str, Tensor | Ref] = {}
    for argument, name in call.operands.items():
        is_twin = name in operands and call.operands[name] == name
        operands[argument] = Ref(name) if is_twin else _tensor(stored, name, folder)
    return with_members(call.args, operands)


def _dimension(fields: _DimensionFields, tensors: dict[str, Tensor]) -> Dimension:
    if not fields.axes or any(name not in tensors for name, _ in fields.axes):
        raise Damaged('"axes" must hold pairs of a tensor of the case and an axis')
    return Dimension(tuple(fields.axes), fields.first)


def _choice(fields: _OptionFields, tensors: dict[str, Tensor]) -> Choice:
    if fields.tensor and fields.tensor not in tensors:
        raise Damaged(f"the option {fields.name[:LONGEST_QUOTE]} may name only a tensor of the case")
    value = tuple(fields.value) if isinstance(fields.value, list) else fields.value
    return Choice(fields.name, value, fields.tensor or "")


def _number(fields: _NumberFields) -> Number:
    values = tuple(_decode_argument("number", value, set()) for value in fields.values)
    if len(set(map(type, values))) != 1:
        raise Damaged('the "values" of "number" must be one or more integers, or floats')
    return Number(values, tuple(fields.arguments), bool(fields.item))


def _compile_options(fields: CaseFields, tensors: dict[str, Tensor]) -> CompileOptions:
    stored = tuple(fields.stored or ())
    if not tensors.keys() >= set(stored):
        raise Damaged('"stored" names no tensor of the case')
    dimensions = tuple(_dimension(dimension, tensors) for dimension in fields.dynamic or ())
    for name, tensor in tensors.items():
        firsts = {
            axis: dimension.first
            for dimension in dimensions
            for owner, axis in dimension.axes
            if owner == name
        }
        lengths = [firsts.get(axis, length) for axis, length in enumerate(tensor.shape)]
        if firsts and (
            min(firsts.values()) < 0 or math.prod(max(length, 1) for length in lengths) > MAX_ELEMENTS
        ):
            raise Damaged(f'"first" is negative, or past the limit of {MAX_ELEMENTS:,} elements')
    choices = tuple(_choice(choice, tensors) for choice in fields.options or ())
    return CompileOptions(stored, dimensions, choices, _number(fields.number) if fields.number else None)


def _unchecked(fields: CaseFields, folder: Path) -> Case:
    stored, listed = fields.tensors, fields.calls
    outputs, names, calls = tuple(fields.outputs or ()), set(stored), []
    if not listed or (len(listed) > 1 and not outputs):
        raise Damaged(f'it has {len(listed)} calls and {len(outputs)} "outputs"')
    for call_fields in listed:
        calls.append(_call(call_fields, names if outputs else set(stored)))
        names.update(calls[-1].results)
    pattern, probe = tuple(fields.upstream or ()), fields.probe or ""
    if not outputs:
        return Case.of(
            calls[0].op, _arguments(calls[0], stored, folder), pattern, probe, seeded=calls[0].seeded
        )
    if not all(_GRAPH_NAME.fullmatch(name) and name in names for name in (*names, *outputs)):
        raise Damaged("the tensors of a graph must be called x0, x1, t0, t1 and so on, and be in it")
    tensors = {name: _tensor(stored, name, folder) for name in stored}
    return Case(tensors, tuple(calls), pattern, probe, outputs).changed({})


def decode(document: dict[str, Any], folder: Path) -> Case:
    fields = convert(document, CaseFields, "the case")
    case = _unchecked(fields, folder)
    if (guard := fields.guard or "") and guard not in guards.ALL:
        raise Damaged(f'"guard" must be one of: {"; ".join(guards.ALL)}')
    case = replace(case, compile_options=_compile_options(fields, dict(case.tensors)), guard=guard)
    # A kernel may have come to state other inputs, and its reference needs a worker.
    if catalogue.has(case) and not any(catalogue.ops()[call.op].is_traced for call in case.calls):
        try:
            for call in (case, *earlier_calls(case)):
                catalogue.op_of(call).check_types(call.args)
                Expectation(call, {})
            check_dimensions(case)
        except Invalid as error:
            raise Damaged(f"the call of {case.op} is not valid: {error}") from None
    return case
