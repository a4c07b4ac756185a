"""Limits at work: the calls that they leave out, and the changes that bring a case within them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.calls import Condition, call_of, tensors_of
from fuzzops.adapters.exemptions import Convention, Gap
from fuzzops.core import probes
from fuzzops.core.case import UPSTREAM_LAYOUTS, Case, members
from fuzzops.core.conformance import conforms, sizes_of
from fuzzops.core.dtypes import FLOAT8, FLOATS, FORMATS, INTEGERS, Array
from fuzzops.core.inputs import Inputs
from fuzzops.core.limits import FAST_MATH, FINITE, PROFILES_KEY, WRITES_KEY, Limits
from fuzzops.core.op import Op
from fuzzops.core.other_call import other_call
from fuzzops.core.tensor import Tensor, strides_for
from fuzzops.reference.bounds import profiles

_PAIR = ("x", "other")
# Each takes Triton's interpreter some 5 ms.
_MOST_INTERPRETED_ROWS = 80


def _data(op: Op, call: Any) -> list[Tensor]:
    named = members(vars(call)).items()
    tensors = (
        tensor
        for name, tensor in named
        if isinstance(tensor, Tensor) and op.parameter(name).role != "selector"
    )
    return [tensor for tensor in tensors if tensor.dtype in op.dtypes or op.in_balls]


def _principal(op: Op, call: Any) -> list[Tensor]:
    """The tensors that ranks and multiples are about. Weights and indices follow from them."""
    first = "x" if "x" in op.parameters else next(iter(op.parameters))
    named = members({name: getattr(call, name, None) for name in (first, "other")})
    return [value for value in named.values() if isinstance(value, Tensor)]


def _dense(tensor: Tensor) -> tuple[int, ...]:
    return strides_for(tensor.shape, range(tensor.ndim), [1] * tensor.ndim)


def _is_strided(call: Any) -> bool:
    views = any(tensor.lazy or tensor.strides not in (None, _dense(tensor)) for tensor in tensors_of(call))
    return views or call.probe in (*probes.OUT_LAYOUTS, *probes.LAZY_OUTS, *UPSTREAM_LAYOUTS)


def _is_not_finite(op: Op, call: Any) -> bool:
    scalars = (getattr(call, name) for name, parameter in op.parameters.items() if parameter.role == "scalar")
    if any(isinstance(number, float) and not math.isfinite(number) for number in scalars):
        return True
    return not all(np.isfinite(tensor.values).all() for tensor in tensors_of(call))


def _differs(op: Op, call: Any) -> bool:
    pair = [getattr(call, name) for name in _PAIR if name in op.parameters]
    if not all(isinstance(operand, Tensor) for operand in pair):
        return True
    if op.broadcasts:
        return len({tensor.shape for tensor in tensors_of(call)}) > 1
    return len({(tensor.ndim, tensor.shape[:-2]) for tensor in pair}) > 1


def _is_no_multiple(limits: Limits, tensor: Tensor) -> bool:
    factors = limits.factors(tensor.ndim)
    # A 0-d tensor has one element, which is no whole block.
    return not tensor.ndim or any(
        size % n for size, own in zip(tensor.shape, factors, strict=True) for n in own
    )


def _within_fast_range(tensor: Tensor) -> Array:
    values = tensor.values
    if tensor.dtype not in FLOATS or FORMATS[tensor.dtype].tiny != profiles.FAST_RANGE[0]:
        return values
    (least, most), size = profiles.FAST_RANGE, np.abs(values)
    return np.where(
        np.isfinite(values), np.where(size < least, 0, np.clip(values, -most / 2, most / 2)), values
    )


def _skipped(tensor: Tensor, sentinel: int) -> Array:
    return np.asarray((tensor.dtype in INTEGERS) & (tensor.values == sentinel))


def _spelt(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def _named(call: Any, names: Iterable[str]) -> list[Tensor]:
    values = members({name: getattr(call, name, None) for name in names}).values()
    return [value for value in values if isinstance(value, Tensor)]


def _is_stated(op: Op, inputs: Inputs, call: Any) -> bool:
    """The other call of a sequence must have stated shapes too."""
    args = {name: getattr(call, name, None) for name in op.parameters}
    if not conforms(inputs, args):
        return False
    is_larger = call.probe in probes.LARGER
    return (
        not is_larger
        or sizes_of(inputs, other_call(Case.of(op.name, args, probe=call.probe)).args) is not None
    )


def _exclusions(op: Op, limits: Limits) -> Iterator[tuple[str, Condition]]:
    if inputs := limits.inputs:
        yield "inputs other than those stated", lambda a: not _is_stated(op, inputs, a)
    if untracked := (*limits.no_grad, *limits.writes):
        yield (
            f"gradients of {_spelt(dict.fromkeys(untracked))}",
            lambda a: any(tensor.requires_grad for tensor in _named(a, untracked)),
        )
    if written := (*limits.writes, *limits.clobbers):
        yield "expanded views to write to", lambda a: any(tensor.overlaps for tensor in _named(a, written))
    if limits.is_interpreted and not (inputs and inputs.tensors):
        yield (
            f"more than {_MOST_INTERPRETED_ROWS} rows",
            lambda a: any(math.prod(t.shape[:-1]) > _MOST_INTERPRETED_ROWS for t in tensors_of(a)),
        )
    if limits.dtypes and not (inputs and inputs.tensors) and not set(op.dtypes) <= set(limits.dtypes):
        yield (
            f"dtypes other than {_spelt(limits.dtypes)}",
            lambda a: not {op.dtype_of(vars(a)), *(t.dtype for t in _data(op, a))} <= set(limits.dtypes),
        )
    if op.broadcasts and not (limits.mixed and limits.broadcast):
        yield "mixed dtypes", lambda a: len({tensor.dtype for tensor in _data(op, a)}) > 1
    if limits.ranks:
        yield (
            f"ranks other than {_spelt(limits.ranks)}",
            lambda a: any(tensor.ndim not in limits.ranks for tensor in _principal(op, a)),
        )
    if limits.fixed:
        yield (
            f"arguments other than {_spelt(f'{name}={value!r}' for name, value in limits.fixed)}",
            lambda a: any(getattr(a, name) != value for name, value in limits.fixed),
        )
    if limits.last_axis and op.row_shape:
        yield "more axes than the last", lambda a: getattr(a, op.row_shape) != _principal(op, a)[0].shape[-1:]
    if not limits.sentinel:
        yield (
            f"indices that {op.sentinel} would skip",
            lambda a: any(_skipped(t, getattr(a, op.sentinel)).any() for t in tensors_of(a)),
        )
    if limits.contiguous:
        yield "views that are not contiguous", _is_strided
    if limits.multiples:
        stated = (f"{n}" if axis is None else f"{n} on axis {axis}" for axis, n in limits.multiples)
        yield (
            f"sizes that are no multiple of {_spelt(stated)}",
            lambda a: any(_is_no_multiple(limits, tensor) for tensor in _principal(op, a)),
        )
    if longest := limits.max_size:
        yield (
            f"axes longer than {longest}",
            lambda a: any(n > longest for t in tensors_of(a) for n in t.shape),
        )
    if limits.finite:
        yield "NaN and infinities", lambda a: _is_not_finite(op, a)
    if not limits.empty:
        yield "empty tensors", lambda a: not all(tensor.size for tensor in tensors_of(a))
    if not limits.broadcast:
        yield "broadcasting", lambda a: _differs(op, a)
    if FAST_MATH in limits.accuracy:
        yield (
            "subnormal and near-largest float32 values",
            lambda a: not all(np.array_equal(t.values, _within_fast_range(t), True) for t in tensors_of(a)),
        )


def gaps(op: Op, limits: Limits) -> list[Gap]:
    return [Gap(op.name, when, reason) for reason, when in _exclusions(op, limits)]


def narrowed(adapter: Adapter, ops: Iterable[Op], limits: Limits, *more: str) -> Adapter:
    """`adapter` with only those of `ops` that it has, within `limits` and with `more` profiles."""
    kept = [op for op in ops if op.name in adapter.spellings]
    spellings = {op.name: adapter.spellings[op.name] for op in kept}
    exemptions = [*(gap for op in kept for gap in gaps(op, limits)), *adapter.all_exemptions]
    finite = (FINITE,) if limits.finite else ()
    if allowed := (*limits.accuracy, *finite, *more):
        exemptions.append(Convention("", lambda _: {PROFILES_KEY: allowed}, "the stated accuracy"))
    if limits.writes:
        exemptions.append(Convention("", lambda _: {WRITES_KEY: len(limits.writes)}, "the stated writes"))
    return replace(adapter, spellings=spellings).with_exemptions(exemptions)


class Confiner:
    """Brings one op's drawn cases within limits, by changing what can be changed."""

    def __init__(self, op: Op, limits: Limits) -> None:
        self._op, self._limits, self._gaps = op, limits, gaps(op, limits)
        self._sentinel = None if limits.sentinel else op.parameters[op.sentinel].default

    def _tensor(self, name: str, tensor: Tensor) -> Tensor:
        limits = self._limits
        if name in (*limits.no_grad, *limits.writes):
            tensor = tensor.untracked()
        if name in (*limits.writes, *limits.clobbers) and tensor.overlaps:
            tensor = replace(tensor, strides=None, offset=0)
        if limits.contiguous and tensor.strides is not None:
            # A contiguous view may still start inside its storage, and so be unaligned.
            tensor = replace(tensor, strides=_dense(tensor) if tensor.offset else None)
        if self._sentinel is not None and (skipped := _skipped(tensor, self._sentinel)).any():
            tensor = tensor.with_values(np.where(skipped, 0, tensor.values))
        if limits.finite and not (finite := np.isfinite(tensor.values)).all():
            substitute = tensor.values[finite][0] if finite.any() else tensor.values.dtype.type(1)
            tensor = tensor.with_values(np.where(finite, tensor.values, substitute))
        return tensor.with_values(_within_fast_range(tensor)) if FAST_MATH in limits.accuracy else tensor

    def confined(self, case: Case) -> tuple[Case | None, bool]:
        """The case, unless it is still left out; and whether a change may have made it invalid."""
        fixed = {name: value for name, value in self._limits.fixed if case.args[name] != value}
        case = case.changed(fixed) if fixed else case
        tensors = {
            name: self._tensor(self._op.parameter(name).name, tensor) for name, tensor in case.tensors.items()
        }
        touched = any(tensor.values is not case.tensors[name].values for name, tensor in tensors.items())
        # Neither a guard page nor canaries can be put around float8.
        case = replace(case, guard="") if any(t.dtype in FLOAT8 for t in tensors.values()) else case
        call = call_of(case := case.changed(tensors))
        may_be_invalid = (bool(fixed or self._limits.inputs) or touched) and not self._op.is_traced
        return None if any(gap.scope.holds(call) for gap in self._gaps) else case, may_be_invalid
