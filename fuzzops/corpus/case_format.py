"""The "case" of `case.json`: tensors, the calls made on them, and how a mode is given those."""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from fuzzops.core import catalogue, dtypes, guards
from fuzzops.core.case import FIRST_RESULT, MAX_ELEMENTS, Call, Case, Ref, Tensor
from fuzzops.core.compile_options import Choice, CompileOptions, Dimension
from fuzzops.core.dtypes import Array
from fuzzops.core.op import NAME, REQUIRED, Invalid
from fuzzops.corpus import tensor_format
from fuzzops.corpus.fields import Damaged, get, typed
from fuzzops.reference.expectation import Expectation, check_dimensions

MAX_TENSORS, MAX_CALLS = 256, 128
# These become variables of a program, where no other name is like them.
_GRAPH_NAME = re.compile(r"[xt][0-9]{1,4}", re.ASCII)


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
            raise Damaged(f"argument {name[:40]} is past the limit of {2 * tensor_format.MAX_RANK} entries")
        case list():
            return tuple(_decode_argument(name, item, tensors) for item in value)
        case None | bool() | float() | str():
            return value
        case int() if dtypes.fits(value, "int64"):
            return value
    raise Damaged(f"argument {name[:40]} is no tensor of the case, string, 64-bit number or list of them")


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
    }
    return {
        "tensors": {name: tensor_format.encode(name, tensor, files) for name, tensor in case.tensors.items()},
        "calls": list(map(_encode_call, case.calls)),
        **{key: value for key, value in optional.items() if value},
    }


def _names(document: dict[str, Any], key: str) -> tuple[str, ...]:
    return tuple(typed(name, str, f'a name in "{key}"') for name in get(document, key, list, []))


def _call(document: dict[str, Any], names: set[str]) -> Call:
    op = get(document, "op", str)
    if not NAME.fullmatch(op):
        raise Damaged('"op" is no name')
    args = {name: _decode_argument(name, value, names) for name, value in get(document, "args", dict).items()}
    if declared := catalogue.ops().get(op):
        # An op may gain optional parameters, which older entries lack.
        args = {
            name: value for name, value in declared.completed(args).items() if value is not REQUIRED
        } | args
    seeded = get(document, "seeded", list, list(FIRST_RESULT))
    are_positions = all(type(place) is int and 0 <= place < MAX_ELEMENTS for place in seeded)
    if not (seeded and are_positions and seeded == sorted(set(seeded))):
        raise Damaged('"seeded" must hold positions of results, in rising order')
    return Call(op, args, _names(document, "results"), get(document, "in_place", bool, False), tuple(seeded))


def _tensor(stored: dict[str, Any], name: str, folder: Path) -> Tensor:
    try:
        return tensor_format.decode(typed(stored[name], dict, "it"), folder)
    except (Damaged, OverflowError) as error:
        raise Damaged(f"tensor {name[:40]}: {error}") from None


def _dimension(document: dict[str, Any], tensors: dict[str, Tensor]) -> Dimension:
    axes, first = get(document, "axes", list), get(document, "first", int)
    for element in axes or [None]:
        if not (
            isinstance(element, list) and list(map(type, element)) == [str, int] and element[0] in tensors
        ):
            raise Damaged('"axes" must hold pairs of a tensor of the case and an axis')
    return Dimension(tuple((name, axis) for name, axis in axes), first)


def _choice(document: dict[str, Any], tensors: dict[str, Tensor]) -> Choice:
    name, value, tensor = get(document, "name", str), document.get("value"), get(document, "tensor", str, "")
    is_names = isinstance(value, list) and all(isinstance(name, str) for name in value)
    if not (is_names or isinstance(value, (int, str))) or (tensor and tensor not in tensors):
        raise Damaged(f"the option {name[:40]} needs a plain value, and may name only a tensor of the case")
    return Choice(name, tuple(value) if isinstance(value, list) else value, tensor)


def _compile_options(document: dict[str, Any], tensors: dict[str, Tensor]) -> CompileOptions:
    if not tensors.keys() >= {*(stored := _names(document, "stored"))}:
        raise Damaged('"stored" names no tensor of the case')
    dynamic, choices = (
        [typed(element, dict, "an entry") for element in get(document, key, list, [])]
        for key in ("dynamic", "options")
    )
    dimensions = tuple(_dimension(dimension, tensors) for dimension in dynamic)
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
    return CompileOptions(stored, dimensions, tuple(_choice(choice, tensors) for choice in choices))


def _unchecked(document: dict[str, Any], folder: Path) -> Case:
    stored, listed = get(document, "tensors", dict), get(document, "calls", list)
    if len(stored) > MAX_TENSORS or len(listed) > MAX_CALLS:
        raise Damaged(f"it is past the limit of {MAX_TENSORS} tensors or {MAX_CALLS} calls")
    outputs, names, calls = _names(document, "outputs"), set(stored), []
    if not listed or (len(listed) > 1 and not outputs):
        raise Damaged(f'it has {len(listed)} calls and {len(outputs)} "outputs"')
    for call_fields in listed:
        calls.append(_call(typed(call_fields, dict, "a call"), names if outputs else set(stored)))
        names.update(calls[-1].results)
    upstream = get(document, "upstream", list, [])
    if not all(type(number) in (int, float) and abs(number) < 1e300 for number in upstream):
        raise Damaged('"upstream" must hold finite numbers')
    pattern, probe = tuple(map(float, upstream)), get(document, "probe", str, "")
    if not outputs:
        tensors = {name: _tensor(stored, name, folder) for name in calls[0].operands.values()}
        return Case.of(calls[0].op, calls[0].bound(tensors), pattern, probe, seeded=calls[0].seeded)
    if not all(_GRAPH_NAME.fullmatch(name) and name in names for name in (*names, *outputs)):
        raise Damaged("the tensors of a graph must be called x0, x1, t0, t1 and so on, and be in it")
    tensors = {name: _tensor(stored, name, folder) for name in stored}
    return Case(tensors, tuple(calls), pattern, probe, outputs).changed({})


def op_of(document: dict[str, Any]) -> str:
    calls = [typed(call_fields, dict, "a call") for call_fields in get(document, "calls", list)]
    return "+".join(get(call, "op", str) + "_" * get(call, "in_place", bool, False) for call in calls)


def decode(document: dict[str, Any], folder: Path) -> Case:
    case = _unchecked(document, folder)
    if (guard := get(document, "guard", str, "")) and guard not in guards.ALL:
        raise Damaged(f'"guard" must be one of: {"; ".join(guards.ALL)}')
    case = replace(case, compile_options=_compile_options(document, dict(case.tensors)), guard=guard)
    if catalogue.has(case):
        try:
            catalogue.op_of(case).check_types(case.args)
            Expectation(case, {})
            check_dimensions(case)
        except Invalid as error:
            raise Damaged(f"the call of {case.op} is not valid: {error}") from None
    return case
