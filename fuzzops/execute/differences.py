"""How far a result is from the reference, in absolute terms, as Paddle's tools count."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from fuzzops.checks.result import Result
from fuzzops.checks.verdict import Mismatch
from fuzzops.core.dtypes import Array
from fuzzops.core.tensor import Tensor
from fuzzops.execute.executor import Executor
from fuzzops.reference import noise
from fuzzops.reference.ball import Ball

Pair = tuple[str, Ball, Tensor]
"""A label, what was expected and what was given."""


def pairs(result: Result, executor: Executor) -> Iterator[Pair]:
    expected, outcome = executor.expectation(result), result.outcome
    for place, (ball, tensor) in enumerate(zip(expected.outputs or (), outcome.outputs, strict=False)):
        if isinstance(ball, Ball) and ball.shape == tensor.shape:
            yield f"result {place}" if len(outcome.outputs) > 1 else "result", ball, tensor
    for name, gradient in outcome.gradients.items():
        if gradient and (own := expected.gradients.get(name)) and own.shape == gradient.shape:
            yield f"gradient of {name}", own, gradient


def distances(expected: Ball, actual: Tensor) -> Array:
    """In float64 at least, so that integers do not wrap."""
    ours, theirs = expected.value, actual.values
    return np.asarray(np.abs(np.subtract(ours, theirs, dtype=np.result_type(ours, theirs, "float64"))))


def _apart(expected: Ball, actual: Tensor) -> float:
    return float(noise.distances(expected.value, actual.values).max(initial=0))


def largest(found: Iterable[Pair]) -> float | None:
    return max((_apart(ball, tensor) for _, ball, tensor in found), default=None)


def with_tolerance(result: Result, atol: float | None) -> Result:
    """A config's `atol` never makes a failure pass. It says whether that is `inexact` or worse."""
    cause = result.verdict.failure and result.failure.cause
    if atol is None or not isinstance(cause, Mismatch) or cause.aspect != "values":
        return result
    return replace(result, tolerated=_apart(cause.expected, cause.actual) <= atol)
