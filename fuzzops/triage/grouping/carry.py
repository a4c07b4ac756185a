"""Carries the inputs of one failing case over to the op, the dtypes or the form of another."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fuzzops.core import catalogue, dtypes
from fuzzops.core.callees import InnerCall
from fuzzops.core.case import Case, members
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.edit import data_tensors, retyped, typed_like
from fuzzops.core.op import REQUIRED, Op
from fuzzops.reference.expectation import is_valid, is_well_typed
from fuzzops.shrink.values import generic

# Its products with small integers are exact in bfloat16, and far from overflowing in float16.
_OFF_THE_ROUND = 3 / 16
# Of the largest value: a difference so small has lost two bits, and its square four.
_NEARLY_EQUAL = 1 / 4
_GENERIC_END = 14
"""The least of `generic`'s values and the greatest, together."""


def _if_valid(case: Case) -> Case | None:
    return case if is_well_typed(case) and is_valid(case) else None


def to_op(case: Case, model: Case) -> Case | None:
    """The tensors go by position and the other arguments by name. What is left is as in `model`."""
    if case.is_graph or model.is_graph or len(case.tensors) != len(model.tensors):
        return None
    ours, theirs = catalogue.op_of(case).parameters, catalogue.op_of(model).parameters
    holders = {name.rpartition("_")[0] for name in model.tensors if name not in theirs} | {*model.tensors}
    shared = {
        name: case.args[name]
        for name in ours.keys() & theirs.keys() - holders
        if theirs[name].accepts(case.args[name])
        and name not in case.tensors
        and (ours[name].default is REQUIRED or case.args[name] != ours[name].default)
    }
    tensors = dict(zip(model.tensors, case.tensors.values(), strict=True))
    if not tensors.keys() <= members(model.args).keys() | model.args.keys():
        return None
    moved = replace(model, upstream=case.upstream, probe=case.probe, guard=case.guard)
    return _if_valid(moved.changed(shared | tensors))


def to_plain_call(case: Case, op: Op) -> Case | None:
    """The tensors as the required arguments of `op`, along the same axis, and with no other argument."""
    required = {name: given for name, given in op.parameters.items() if given.default is REQUIRED}
    holders = [name for name, given in required.items() if given.role != "axis"]
    if len(holders) != len(case.tensors) or not op.reference:
        return None
    own = catalogue.ops()[case.op].parameters.values() if case.op else ()
    axes = (case.args[given.name] for given in own if given.role == "axis")
    axis = next((axis for axis in axes if type(axis) is int), -1)
    args = {
        name: axis for name, given in op.parameters.items() if given.role == "axis" and given.accepts(axis)
    }
    tensors = dict(zip(holders, case.tensors.values(), strict=True))
    return _if_valid(Case.of(op.name, op.completed(args | tensors), case.upstream, case.probe))


def of_inner_call(call: InnerCall) -> Case | None:
    """As a case of the op that has the operator's name, if there is one and it takes such arguments."""
    op = catalogue.ops().get(call.operator)
    if not (op and op.reference):
        return None
    args = {}
    for parameter, given in zip(op.parameters.values(), call.args, strict=False):
        forms = (given, *given) if isinstance(given, tuple) and len(given) == 1 else (given,)
        if not (accepted := list(filter(parameter.accepts, forms))):
            break
        args[parameter.name] = accepted[0]
    return _if_valid(Case.of(op.name, op.completed(args)))


def to_dtypes(case: Case, model: Case) -> Case | None:
    """Both are of one op. An extreme value stays extreme."""
    with np.errstate(all="ignore"):
        return _if_valid(typed_like(case, model))


def to_float32(case: Case) -> Case | None:
    """From float64. None if a value is out of its range."""
    with np.errstate(all="ignore"):
        narrow = retyped(case, "float64", "float32", rescale=False)
        pairs = ((tensor.values, narrow.tensors[name].values) for name, tensor in case.tensors.items())
        fits = all(np.allclose(old, new, np.finfo(np.float32).eps, 0, equal_nan=True) for old, new in pairs)
    return _if_valid(narrow) if fits else None


def to_form(case: Case, model: Case) -> Case | None:
    """With the probe, the guard and the gradients of `model`, which is of the same op."""
    wanted = {name for name, tensor in model.tensors.items() if tensor.requires_grad}
    if not all(name in case.tensors and case.tensors[name].dtype in FORMATS for name in wanted):
        return None
    tensors = {name: replace(tensor, requires_grad=name in wanted) for name, tensor in case.tensors.items()}
    seeded = case.with_seeded([call.seeded for call in model.calls])
    formed = replace(seeded, upstream=model.upstream, probe=model.probe, guard=model.guard)
    return _if_valid(formed.changed(tensors))


def _refilled(case: Case, change: Callable[[Array], Array]) -> Case:
    return case.changed(
        {
            name: tensor.with_values(dtypes.convert(change(tensor.values), tensor.dtype))
            for name, tensor in data_tensors(case).items()
            if tensor.dtype in FORMATS
        }
    )


def to_varied_values(case: Case) -> list[Case]:
    """Ordinary ones that shrinking would not have chosen: then in the other order, and with mixed signs.

    A wrong operand may not show in a maximum, or a sign, with only one of them.
    """
    first = _refilled(generic(case), lambda values: values * _OFF_THE_ROUND)
    others = (
        _refilled(first, lambda values: _GENERIC_END * _OFF_THE_ROUND - values),
        _refilled(first, lambda values: values * np.resize((1, -1, -1), values.shape)),
    )
    has_floats = any(tensor.dtype in FORMATS for tensor in data_tensors(case).values())
    return [varied for varied in (first, *(others if has_floats else ())) if _if_valid(varied)]


def to_mixed_signs(case: Case) -> Case | None:
    """Its first tensor with signs that alternate along each axis. None unless its values are nearly equal."""
    name, tensor = next(iter(data_tensors(case).items()), ("", None))
    if not tensor or tensor.dtype not in dtypes.FLOATS or tensor.size < 2:
        return None
    values = dtypes.wide(tensor.values).astype(np.longdouble)
    if not np.isfinite(values).all() or np.ptp(values) >= _NEARLY_EQUAL * np.abs(values).max():
        return None
    signed = values * (-1) ** np.indices(values.shape).sum(0)
    return _if_valid(case.changed({name: tensor.with_values(dtypes.convert(signed, tensor.dtype))}))


def to_doubled_values(case: Case) -> Case | None:
    """None if a value would not fit."""
    with np.errstate(over="ignore"):
        doubled = _refilled(case, lambda values: values * 2)
    return _if_valid(doubled) if all(np.isfinite(t.values).all() for t in doubled.tensors.values()) else None


def to_choices(case: Case, model: Case) -> Case | None:
    """With the modes of `model`, which is of the same op."""
    return _if_valid(case.changed({name: value for name, value in model.args.items() if type(value) is str}))


def to_ordinary_magnitude(case: Case) -> Case | None:
    """With each float tensor scaled by a power of two, which changes no rounding. None if none can be."""
    scaled = {}
    with np.errstate(all="ignore"):
        for name, tensor in data_tensors(case).items():
            sizes = np.abs(tensor.values[tensor.values != 0])
            if tensor.dtype in FORMATS and sizes.size and np.isfinite(sizes).all():
                exponent = int(np.frexp(float(sizes.max()))[1])
                # In two steps, since the factor itself may be out of range.
                halves = 2.0 ** (-exponent // 2), 2.0 ** (1 - exponent - -exponent // 2)
                values = dtypes.convert(dtypes.wide(tensor.values) * halves[0] * halves[1], tensor.dtype)
                scaled[name] = tensor.with_values(values)
    return _if_valid(case.changed(scaled)) if scaled else None
