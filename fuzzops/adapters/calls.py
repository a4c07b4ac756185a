"""A call as an adapter's conditions see it, and the questions that many of them ask."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from fuzzops.core import probes
from fuzzops.core.case import Case, members
from fuzzops.core.tensor import Tensor

Condition = Callable[[Any], object]
"""A test of a call. Its attributes are the arguments, with tensors as `Tensor`, and `probe`, `device` and
`is_dynamic`, which says whether a mode builds it for dynamic axes."""


def call_of(case: Case, device: str = "cpu") -> SimpleNamespace:
    is_dynamic = bool(case.compile_options.dynamic)
    return SimpleNamespace(**{"probe": case.probe, "device": device, "is_dynamic": is_dynamic, **case.args})


def always(call: Any) -> bool:
    return True


def tensors_of(call: Any) -> list[Tensor]:
    return [value for value in members(vars(call)).values() if isinstance(value, Tensor)]


def leading_dtype(call: Any) -> str:
    """That of the tensor `x`, else of the first tensor, else the argument `dtype`. Empty if there is none."""
    if isinstance(x := getattr(call, "x", None), Tensor):
        return x.dtype
    if tensors := tensors_of(call):
        return tensors[0].dtype
    return getattr(call, "dtype", None) or ""


def highest_rank(call: Any) -> int:
    return max((tensor.ndim for tensor in tensors_of(call)), default=0)


def is_invalid(call: Any) -> bool:
    return probes.is_invalid(call.probe)


def breaks(*breaches: str) -> Condition:
    """The condition that a call is invalid in one of these ways, such as "rank"."""
    named = {f"{probes.INVALID} {breach}" for breach in breaches}
    return lambda call: call.probe in named


def is_dynamic(call: Any) -> bool:
    return bool(call.is_dynamic)


def probed_by(*checks: str) -> Condition:
    return lambda call: call.probe.partition(" ")[0] in checks


def is_mixed(call: Any) -> bool:
    return len({tensor.dtype for tensor in tensors_of(call)}) > 1
