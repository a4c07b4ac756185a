"""The cases near a finding's that have its trigger and one thing more.

Later failures with that trigger are counted under the finding, and a second bug could hide among them. So an
entry lists, as `spared`, the nearby cases that passed when it was stored. One that fails later is news.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Literal, get_args, get_origin

import numpy as np

from fuzzops.checks.result import Result
from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.dtypes import Array
from fuzzops.core.edit import data_tensors, resized, retyped
from fuzzops.core.features import features
from fuzzops.core.finding import Finding
from fuzzops.core.op import REQUIRED, Parameter
from fuzzops.core.probes import DETERMINISM, HUGE, LONG, is_invalid
from fuzzops.core.tensor import every_other
from fuzzops.reference.expectation import is_valid, is_well_typed

# Larger cases take too long to be run a dozen times each night.
_MOST_ELEMENTS = 2**12
# Past a vector of any width, with some left over.
_LONG_AXIS = 67


def _with_largest(values: Array, value: float) -> Array:
    changed = values.copy()
    changed.flat[np.abs(np.nan_to_num(values)).argmax()] = value
    return changed


def _lengthened(values: Array, axis: int) -> Array:
    return np.asarray(values.take(np.arange(_LONG_AXIS) % values.shape[axis], axis))


_OF_VALUES: dict[str, Callable[[Array], Array]] = {
    "negated": np.negative,
    # Thanks to subnormal numbers, a power underflows further from zero than it overflows.
    "negated and doubled": lambda values: -2 * values,
    "with an infinity": lambda values: _with_largest(values, np.inf),
    "with a negative infinity": lambda values: _with_largest(values, -np.inf),
    "with a NaN": lambda values: _with_largest(values, np.nan),
    "with a zero": lambda values: _with_largest(values, 0),
}
"""The names are stored."""


def _other_values(parameter: Parameter) -> Iterator[Any]:
    default = parameter.default
    if get_origin(parameter.annotation) is Literal:
        yield from (value for value in get_args(parameter.annotation) if value != default)
    elif isinstance(default, bool):
        yield not default
    elif isinstance(default, (int, float)):
        yield default + 1
    elif default is None and parameter.role != "dtype":
        yield 0


def _variants(case: Case) -> Iterator[tuple[str, Case]]:
    op, tensors = catalogue.op_of(case), {name: t for name, t in data_tensors(case).items() if t.size}
    floats = {name: tensor for name, tensor in tensors.items() if tensor.dtype in dtypes.FLOATS}
    for name, tensor in list(floats.items())[:1]:
        for how, change in _OF_VALUES.items():
            yield how, case.changed({name: tensor.with_values(np.asarray(change(tensor.values)))})
        for dtype in sorted({"float16", "float64"} - {tensor.dtype}):
            yield f"in {dtype}", retyped(case, tensor.dtype, dtype, rescale=False)
    views = {
        n: replace(t, strides=every_other(t.shape)) for n, t in tensors.items() if t.ndim and not t.strides
    }
    yield "strided", case.changed(views)
    last_axes = tuple((name, tensor.ndim - 1) for name, tensor in tensors.items() if tensor.ndim)
    yield "longer", case.changed(resized(case, last_axes, _lengthened))
    for name, parameter in op.parameters.items():
        if parameter.default is not REQUIRED and case.args[name] == parameter.default:
            yield from (
                (f"with {name}={value}", case.changed({name: value})) for value in _other_values(parameter)
            )


def nearby(case: Case) -> dict[str, Case]:
    """By name. Each has a feature that `case` lacks, and so can be a finding of its own."""
    own = features(case)
    with np.errstate(all="ignore"):
        return {
            name: other
            for name, other in _variants(case)
            if is_well_typed(other)
            and features(other) - own
            and other.elements <= _MOST_ELEMENTS
            and is_valid(other)
        }


def spared(finding: Finding, run: Callable[[Case], Result]) -> frozenset[str]:
    """Of a finding whose result is wrong each time. A crash is told from another by its frame."""
    case = finding.case
    if (
        case.is_graph
        or case.probe in (DETERMINISM, HUGE, LONG)
        or is_invalid(case.probe)
        or case.elements > _MOST_ELEMENTS
    ):
        return frozenset()
    return frozenset(name for name, other in nearby(case).items() if run(other).verdict.status == "passed")


def no_longer_spared(finding: Finding, run: Callable[[Case], Result]) -> Iterator[Result]:
    cases = nearby(finding.case) if finding.spared else {}
    results = (run(case) for name, case in cases.items() if name in finding.spared)
    return (result for result in results if result.signature == finding.identity.signature)
