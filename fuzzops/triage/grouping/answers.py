"""What a wrong answer is, as a function of the input. Two bugs seldom share one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fuzzops.checks.compare import result_in
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import Mismatch
from fuzzops.core import dtypes, probes
from fuzzops.core.case import GAP_VALUE, Case, Tensor, every_other, strides_for
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.edit import data_tensors
from fuzzops.core.features import value_classes
from fuzzops.reference.ball import Ball
from fuzzops.shrink.arguments import defaults

DENSE_OUT, UNWRITTEN_OUT = "out= is written as if it were contiguous", "out= is left unwritten"
DROPS_NAN = "a number where NaN is right"
# An error of up to so many roundings comes from working in that dtype, and of fewer may be any slip.
_MOST_ROUNDINGS, _FEWEST_ROUNDINGS = 64, 2**-12
# Shrinking leaves small round numbers, of which a wrong answer may be any by chance.
_LEAST_TELLING_CONSTANT = 32
# Of two answers that are computed alike, in dtypes down to bfloat16.
_SAME_ANSWER = 2**-6
# Of a factor or a term that all wrong elements have.
_SAME_TERM = 1e-4

Expect = Callable[[Case], Ball | None]
"""The right value of the wrong slot, for another case. None if that case is not valid."""


class Answer(NamedTuple):
    kind: str
    """Coarsely, as "NaN or infinity". All cases of one bug tend to have the same."""
    functions: frozenset[str] = frozenset()
    """Those that give exactly the wrong answer, each as a clause."""


def _kind(mismatch: Mismatch) -> str:
    expected, actual = mismatch.expected, mismatch.actual
    if mismatch.aspect == "shape":
        more = actual.ndim - len(expected.shape)
        return "too many axes" if more > 0 else "too few axes" if more else "axes of other lengths"
    if mismatch.aspect != "values" or mismatch.wrong is None:
        return mismatch.aspect
    if np.isnan(expected.value[mismatch.wrong]).any():
        return DROPS_NAN
    return "a wrong number" if np.isfinite(actual.values[mismatch.wrong]).all() else "NaN or infinity"


def _of_values(right: Array, given: Array, dtype: str) -> Iterator[str]:
    """Both hold the wrong elements only."""
    if dtype == "bool" or not np.isfinite(given).all():
        return
    ours, theirs = (values.astype(np.result_type(values, np.longdouble)) for values in (right, given))
    is_varied = len(np.unique(ours)) > 1
    if len(np.unique(theirs)) == 1 and abs(theirs[0]) >= _LEAST_TELLING_CONSTANT and dtype in FORMATS:
        yield f"the answer is {given[0]:.6g}"
    if not np.isfinite(ours).all():
        return
    error = np.abs(theirs - ours).max() / np.abs(ours).max()
    narrower = ("float32", "float64") if dtype not in FORMATS else ("float32",)
    for name in narrower if dtype not in FORMATS or dtypes.PARTS.get(dtype, dtype) == "float64" else ():
        if _FEWEST_ROUNDINGS < error / np.finfo(name).eps < _MOST_ROUNDINGS:
            yield f"it has the precision of {name}"
    if dtype not in FORMATS and not ((theirs - ours) % 2**32).any():
        yield "it wraps around at 32 bits"
    if ours.imag.any() and np.allclose(theirs, ours.conj(), _SAME_ANSWER, 0):
        yield "the answer is the conjugate"
    ratios = theirs / ours
    if is_varied and np.allclose(ratios, ratios[0], _SAME_TERM, 0) and abs(ratios[0] - 1) > _SAME_ANSWER:
        yield f"the answer is {ratios[0]:.3g} times the right one" if ratios[0] else "the answer is zero"
    if is_varied and np.allclose(offsets := theirs - ours, offsets[0], _SAME_TERM, 0):
        yield f"the answer is off by {offsets[0]:.3g}"


def _contiguous(tensor: Tensor) -> Tensor | None:
    """What a kernel sees that takes the data pointer and ignores the strides."""
    seen = tensor.storage()[tensor.offset :][: tensor.size]
    return replace(tensor, values=seen.reshape(tensor.shape)) if seen.size == tensor.size else None


def _misread(case: Case) -> Iterator[tuple[str, Case]]:
    """The cases that a kernel may have taken this one for."""
    for name, tensor in case.tensors.items():
        if tensor.strides is None or not tensor.size:
            continue
        if seen := _contiguous(tensor):
            yield "the strides of an input are ignored", case.changed({name: seen})
        if tensor.offset:
            steps = [stride * tensor.values.itemsize for stride in tensor.strides]
            values = np.lib.stride_tricks.as_strided(tensor.storage(), tensor.shape, steps).copy()
            yield "the offset of an input is ignored", case.changed({name: tensor.with_values(values)})
    for name, default in defaults(case).items():
        yield f"{name} is ignored", case.changed({name: default})
    for special in ("NaN", "infinity", "tiny values"):
        zeroed = {
            name: tensor.with_values(np.where(where, 0, tensor.values).astype(tensor.values.dtype))
            for name, tensor in data_tensors(case).items()
            if tensor.dtype in FORMATS
            and (where := value_classes(tensor.values, tensor.dtype)[special]).any()
        }
        if zeroed:
            yield f"{special} in an input counts as zero", case.changed(zeroed)


def is_close(ours: Array, theirs: Array) -> bool:
    """For two wrong answers, of which neither has a bound."""
    return ours.shape == theirs.shape and np.allclose(
        dtypes.wide(ours), dtypes.wide(theirs), _SAME_ANSWER, 0, equal_nan=True
    )


def _is_within(actual: Tensor, ball: Ball | None) -> bool:
    if ball is None or ball.shape != actual.shape or not np.isfinite(ball.value).all():
        return False
    error = 0 if ball.error is None else np.where(np.isfinite(ball.error), ball.error, 0)
    return bool((np.abs(dtypes.wide(actual.values) - ball.value) <= error).all())


def of_out(result: Result) -> frozenset[str]:
    """What the `out=` form has made of the plain call's result. Nothing is computed or run."""
    case, outcome = result.case, result.outcome
    if probes.variant_of(case.probe) != probes.OUT or not (outcome.outputs and outcome.other):
        return frozenset()
    plain, out = outcome.outputs[0], result_in(outcome.other, 0)
    if not out or out.shape != plain.shape or not plain.size:
        return frozenset()
    empty = Tensor(out.dtype, np.full_like(out.values, GAP_VALUE))
    if case.probe != probes.OUT and out.ndim:
        axes = range(out.ndim)
        strides = (
            every_other(out.shape)
            if case.probe == probes.STRIDED_OUT
            else strides_for(out.shape, axes[::-1], [1] * out.ndim)
        )
        storage = replace(empty, strides=strides).storage()
        storage[: plain.size] = plain.values.ravel()
        steps = [stride * storage.itemsize for stride in strides]
        if is_close(out.values, np.lib.stride_tricks.as_strided(storage, out.shape, steps)):
            return frozenset({DENSE_OUT})
    return frozenset({UNWRITTEN_OUT} if out.same_as(empty) else ())


def answer_of(result: Result, expect: Expect) -> Answer:
    mismatch = result.failure.cause
    if not isinstance(mismatch, Mismatch):
        return Answer("")
    with np.errstate(all="ignore"):
        if (found := of_out(result)) or mismatch.aspect != "values" or mismatch.wrong is None:
            return Answer(_kind(mismatch), found)
        actual, wrong = mismatch.actual, mismatch.wrong
        functions = {*_of_values(mismatch.expected.value[wrong], actual.values[wrong], actual.dtype)}
        if not mismatch.is_input:
            functions |= {what for what, case in _misread(result.case) if _is_within(actual, expect(case))}
        if any(
            tensor.shape == actual.shape and is_close(tensor.values[wrong], actual.values[wrong])
            for tensor in data_tensors(result.case).values()
            if len(np.unique(tensor.values)) > 2
        ):
            functions.add("the input comes back unchanged")
        return Answer(_kind(mismatch), frozenset(functions))
