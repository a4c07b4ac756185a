"""What a wrong answer is, as a function of the input. Two bugs seldom share one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fuzzops.checks.compare import result_in
from fuzzops.checks.result import Result
from fuzzops.checks.variants import outs
from fuzzops.checks.verdict import Mismatch
from fuzzops.core import dtypes, probes
from fuzzops.core.case import Case
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.edit import data_tensors
from fuzzops.core.features import value_classes
from fuzzops.core.outcome import Fault
from fuzzops.core.tensor import GAP_VALUE, Tensor
from fuzzops.frames.telling import stack_of
from fuzzops.reference.ball import Ball
from fuzzops.shrink.arguments import defaults

DENSE_OUT, UNWRITTEN_OUT = "out= is written as if it were contiguous", "out= is left unwritten"
_STRIDES, _OFFSET = "the strides of an input are ignored", "the offset of an input is ignored"
_LAZY = "a lazy view is taken for the memory that it views"
_OF_LAYOUT = frozenset({DENSE_OUT, _STRIDES, _OFFSET})
_IGNORED = "it ignores the argument "
_PRECISION = "it has the precision of {}"
DROPS_NAN, NOT_FINITE = "a number where NaN is right", "NaN or infinity"
_AS_ZERO = dict.fromkeys(("NaN", "infinity"), "NaN or infinity in an input counts as zero") | {
    "tiny values": "a tiny value in an input counts as zero"
}
SINGLE_PRECISION = _PRECISION.format("float32")
AS_ZERO = frozenset(_AS_ZERO.values())
# An error of up to so many roundings comes from working in that dtype, and of fewer may be any slip.
_MOST_ROUNDINGS, _FEWEST_ROUNDINGS = 64, 2**-12
# Shrinking leaves small round numbers, of which a wrong answer may be any by chance.
_LEAST_TELLING_CONSTANT = 32
# Of two answers that are computed alike, in dtypes down to bfloat16.
_SAME_ANSWER = 2**-6
# Of a factor or a term that all wrong elements have.
_SAME_TERM = 1e-4
# Between two values, some factor or term fits by chance too often.
_LEAST_VARIED = 3

Expect = Callable[[Case], Ball | None]
"""The right value of the wrong slot, for another case. None if that case is not valid."""


class Answer(NamedTuple):
    """Each set holds clauses that are true of it."""

    kind: str = ""
    """Coarsely, as "NaN or infinity". All cases of one bug tend to have the same."""
    mistakes: frozenset[str] = frozenset()
    """Those that lead to it, as "the strides of an input are ignored"."""
    constants: frozenset[str] = frozenset()
    """The one value that all wrong elements have, if that is no common one."""
    patterns: frozenset[str] = frozenset()
    """What many mistakes lead to, as "the answer is zero"."""
    refuted: frozenset[str] = frozenset()
    """The misreadings of a layout that would have given another answer."""

    @property
    def functions(self) -> frozenset[str]:
        return self.mistakes | self.constants | self.patterns

    @property
    def is_of_layout(self) -> bool:
        return bool(self.mistakes & _OF_LAYOUT)

    @property
    def ignored(self) -> frozenset[str]:
        """Those of `mistakes` that name an argument. A case that needs several may seem to ignore any."""
        return frozenset(mistake for mistake in self.mistakes if mistake.startswith(_IGNORED))

    def agrees_with(self, other: "Answer") -> bool:
        """A misread layout explains every case of its bug. Other clauses may hold, or fail to, by chance."""
        if self.mistakes & other.mistakes:
            return True
        if (
            self.mistakes & other.refuted
            or other.mistakes & self.refuted
            or (self.mistakes - self.ignored and other.mistakes - other.ignored)
        ):
            return False
        if self.kind == other.kind == "dtype":
            return bool(self.patterns & other.patterns)
        return self.kind == other.kind or bool(self.constants & other.constants)


def _kind(mismatch: Mismatch) -> str:
    expected, actual = mismatch.expected, mismatch.actual
    if mismatch.aspect == "shape":
        more = actual.ndim - len(expected.shape)
        return "too many axes" if more > 0 else "too few axes" if more else "axes of other lengths"
    if mismatch.aspect != "values" or mismatch.wrong is None:
        return mismatch.aspect
    if np.isnan(expected.value[mismatch.wrong]).any():
        return DROPS_NAN
    return "a wrong number" if np.isfinite(actual.values[mismatch.wrong]).all() else NOT_FINITE


def _slips(right: Array, given: Array, dtype: str) -> Iterator[str]:
    """Of the wrong elements, which are finite in both."""
    error, is_float = np.abs(given - right).max() / np.abs(right).max(), dtype in FORMATS
    is_double = dtypes.PARTS.get(dtype, dtype) == "float64"
    for name in ("float32",) if is_double else () if is_float else ("float32", "float64"):
        if _FEWEST_ROUNDINGS < error / np.finfo(name).eps < _MOST_ROUNDINGS:
            yield _PRECISION.format(name)
    if not is_float and not ((given - right) % 2**32).any():
        yield "it wraps around at 32 bits"
    if right.imag.any() and np.allclose(given, right.conj(), _SAME_TERM, 0):
        yield "the answer is the conjugate"
    if len(np.unique(right)) < _LEAST_VARIED:
        return
    ratios, offsets = given / right, given - right
    if ratios[0] and np.allclose(ratios, ratios[0], _SAME_TERM, 0) and abs(ratios[0] - 1) > _SAME_ANSWER:
        yield f"the answer is {ratios[0]:.3g} times the right one"
    if np.allclose(offsets, offsets[0], _SAME_TERM, 0) and error > _SAME_ANSWER:
        yield f"the answer is off by {offsets[0]:.3g}"


def _patterns(case: Case, mismatch: Mismatch) -> Iterator[str]:
    actual, wrong, tensors = mismatch.actual, mismatch.wrong, data_tensors(case).values()
    if mismatch.aspect == "dtype":
        yield f"the result is {actual.dtype}"
        if any(tensor.dtype == actual.dtype for tensor in tensors):
            yield "the result has the dtype of an input"
    elif wrong is not None and actual.dtype != "bool":
        if not actual.values[wrong].any():
            yield "the answer is zero"
        elif any(t.shape == actual.shape and (t.values == actual.values)[wrong].all() for t in tensors):
            yield "the input comes back unchanged"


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
            yield _STRIDES, case.changed({name: seen})
        if tensor.offset:
            steps = [stride * tensor.values.itemsize for stride in tensor.strides]
            values = np.lib.stride_tricks.as_strided(tensor.storage(), tensor.shape, steps).copy()
            yield _OFFSET, case.changed({name: tensor.with_values(values)})
    for name, tensor in case.tensors.items():
        if tensor.lazy:
            yield _LAZY, case.changed({name: tensor.in_memory})
    for name, default in defaults(case).items():
        yield _IGNORED + name, case.changed({name: default})
    for special, what in _AS_ZERO.items():
        zeroed = {
            name: tensor.with_values(np.where(where, 0, tensor.values).astype(tensor.values.dtype))
            for name, tensor in data_tensors(case).items()
            if tensor.dtype in FORMATS
            and (where := value_classes(tensor.values, tensor.dtype)[special]).any()
        }
        if zeroed:
            yield what, case.changed(zeroed)


def is_close(ours: Array, theirs: Array) -> bool:
    """For two wrong answers, of which neither has a bound."""
    return ours.shape == theirs.shape and np.allclose(
        ours.astype(np.clongdouble), theirs.astype(np.clongdouble), _SAME_ANSWER, 0, equal_nan=True
    )


def is_same_answer(ours: Result, theirs: Result) -> bool:
    """For failures of one symptom on the same inputs, which may be in two dtypes."""
    first, second = ours.failure.cause, theirs.failure.cause
    if isinstance(first, Fault) and isinstance(second, Fault):
        frames = [stack.frame for stack in map(stack_of, (first, second)) if stack and stack.frame]
        return len(set(frames)) < 2
    assert isinstance(first, Mismatch) and isinstance(second, Mismatch)
    if first.aspect == "dtype":
        return bool({*_patterns(ours.case, first)} & {*_patterns(theirs.case, second)})
    if first.aspect != "values":
        return first.actual.shape == second.actual.shape
    return is_close(first.actual.values, second.actual.values)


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
    (view,) = outs(case.probe, [out])
    if view.strides is not None:
        storage = view.storage()
        storage[view.offset :][: plain.size] = plain.values.ravel()
        steps = [stride * storage.itemsize for stride in view.strides]
        seen = np.lib.stride_tricks.as_strided(storage[view.offset :], out.shape, steps)
        spilt, gaps = storage[view.gaps()], outcome.other.gaps
        # The framework may have given `out` the strides that it took it to have.
        has_spilt = gaps and is_close(gaps.values[gaps.values != GAP_VALUE], spilt[spilt != GAP_VALUE])
        if has_spilt or is_close(out.values, seen):
            return frozenset({DENSE_OUT})
    return frozenset({UNWRITTEN_OUT} if out.same_as(view) else ())


@np.errstate(all="ignore")
def answer_of(result: Result, expect: Expect) -> Answer:
    mismatch = result.failure.cause
    if not isinstance(mismatch, Mismatch):
        return Answer()
    kind, patterns, mistakes = _kind(mismatch), frozenset(_patterns(result.case, mismatch)), of_out(result)
    if mistakes or mismatch.aspect != "values" or mismatch.wrong is None:
        return Answer(kind, mistakes, patterns=patterns)
    actual, constants = mismatch.actual, set()
    answers = [] if mismatch.is_input else [(what, expect(case)) for what, case in _misread(result.case)]
    mistakes |= {what for what, ball in answers if _is_within(actual, ball)}
    refuted = ({what for what, ball in answers if ball is not None} - mistakes) & _OF_LAYOUT
    wrong = (values[mismatch.wrong] for values in (mismatch.expected.value, actual.values))
    right, given = (values.astype(np.result_type(values, np.longdouble)) for values in wrong)
    if actual.dtype != "bool" and np.isfinite(given).all():
        mistakes |= {*_slips(right, given, actual.dtype)} if np.isfinite(right).all() else set()
        size, *others = np.unique(np.abs(given))
        # A slight error leaves the answer near the right one, whatever that is.
        if not others and size >= _LEAST_TELLING_CONSTANT and not is_close(given, right):
            constants.add(f"the answer has the magnitude {size:.6g}")
    return Answer(kind, mistakes, frozenset(constants), patterns, frozenset(refuted))
