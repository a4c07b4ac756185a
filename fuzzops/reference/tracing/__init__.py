"""Gives a plain NumPy reference its error bound and its gradient.

The reference is run on stand-ins for arrays, which do each NumPy call in ball arithmetic. So its
bound follows from its formula, as that of a built-in op does. If it does something that they cannot
follow, it is treated as a black box, with a much looser bound.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from fuzzops.core import dtypes
from fuzzops.core.case import members, with_members
from fuzzops.core.dtypes import Array
from fuzzops.core.op import Invalid, Undefined
from fuzzops.core.user_files import explained
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball
from fuzzops.reference.bounds import opaque
from fuzzops.reference.tracing import black_box
from fuzzops.reference.tracing.traced import Traced

_AGREEMENT = 1e-6
"""The traced value must be this near the plain one, or the tracing has followed another formula."""


def _listed(results: Any) -> list[Any]:
    return list(results) if isinstance(results, (tuple, list)) else [results]


def _plain(ball: Ball) -> Array:
    """Not in extended precision, which SciPy and `np.linalg` do not take."""
    return ball.value.astype(complex if ball.is_complex else float) if ball.is_float else ball.value.copy()


def _dtype(value: Array, of_case: str) -> str:
    if value.dtype.name not in dtypes.ALL:
        raise Invalid(f"the reference returns {value.dtype}, which is no tensor")
    if value.dtype.kind not in "fc":
        return value.dtype.name
    real = dtypes.PARTS.get(of_case, of_case if of_case in dtypes.FLOATS else "float32")
    return real if value.dtype.kind == "f" else "complex128" if real == "float64" else "complex64"


def _finished(result: Any, value: Array, dtype: str) -> Ball:
    """A traced result as a ball. It must be what the reference gives on real arrays."""
    if not isinstance(result, Traced):
        if dtype in dtypes.FORMATS:
            raise NotImplementedError
        ball = Ball(result, dtype)
    else:
        ball = result.ball if dtype in dtypes.FLOATS else Ball(result.ball.value, dtype, result.ball.error)
    if ball.shape != value.shape or not np.allclose(ball.value, value, _AGREEMENT, 0, equal_nan=True):
        raise NotImplementedError
    if dtype not in dtypes.FLOATS:
        return Ball(value, dtype).undecided(np.asarray(ball.radius) > 0)
    if dtype != ball.dtype:
        return ball.rounded_to(dtype)
    # A kernel's formula may take a few roundings more, and need not agree on what infinities become.
    return ball.widened(bounds.close(ball.value, dtype)).undecided(np.isnan(ball.value))


def _as_input(ball: Ball) -> Ball:
    return Ball(_plain(ball), ball.dtype).derived((ball, lambda g: g)).jittered()


def _traced(
    call: black_box.Call, inputs: Mapping[str, Ball], values: list[Array], kinds: list[str]
) -> list[Ball]:
    """Empty if the trace fails. The call on real arrays went well, so that is not the reference's fault."""
    if any(ball.is_complex for ball in inputs.values()):
        return []
    try:
        return list(
            map(_finished, call({name: Traced(ball) for name, ball in inputs.items()}), values, kinds)
        )
    except Exception:
        return []


def follow(
    reference: Callable[..., Any], args: Mapping[str, Any], dtype: str
) -> tuple[tuple[Ball, ...], bool]:
    """The results of `reference` on `args`, which has a ball for each tensor; and whether it was traced."""
    balls = {name: member for name, member in members(args).items() if isinstance(member, Ball)}
    floats = {name: ball for name, ball in balls.items() if ball.is_float}

    def call(changed: Mapping[str, Any]) -> list[Any]:
        return _listed(
            reference(**with_members(args, {n: _plain(b) for n, b in balls.items()} | dict(changed)))
        )

    overflows: list[object] = []
    try:
        with np.errstate(over="call", call=lambda *event: overflows.append(event)):
            values = [np.asarray(array) for array in call({})]
    except (Invalid, Undefined):
        raise
    except Exception as error:
        file = getattr(getattr(reference, "__code__", None), "co_filename", "")
        raise Invalid(f"the reference raises {explained(error, file)}") from error
    # A kernel's backward formula is not known, and may leave the range at an extreme element.
    unsafe = any(opaque.backward_is_unsafe(b.value, b.dtype) for b in floats.values())
    inputs = {name: _as_input(ball).gradient_undecided(unsafe) for name, ball in floats.items()}
    kinds = [_dtype(value, dtype) for value in values]
    if traced := _traced(call, inputs, values, kinds):
        return tuple(traced), True
    # A reference that has overflowed may itself be wrong, and only a trace shows in which elements.
    results = black_box.results(call, inputs, values, kinds)
    lost = bool(overflows)
    return tuple(result.undecided(lost).gradient_undecided(lost) for result in results), False
