"""Runs an op's reference on a case."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from fuzzops import catalogue
from fuzzops.ball import Ball, backward
from fuzzops.case import Case, Tensor
from fuzzops.dtypes import FORMATS
from fuzzops.op import Invalid, Undefined, Unspecified


class Expectation:
    """The right results of a case, with their bounds. Raises `Invalid` if the case is not valid.

    `meaning` holds a framework's conventions. With `claims`, the gradients that a target returned,
    this is the second opinion in a dispute: it works in extended precision, and at a kink it takes
    the target's own subgradient if that is a valid one.
    """

    def __init__(
        self, case: Case, meaning: Mapping[str, Any], claims: Mapping[str, Tensor | None] | None = None
    ) -> None:
        self._case = case
        self._precision = np.float64 if claims is None else np.longdouble
        self.outputs: tuple[Ball | Unspecified, ...] | None = None
        """None if the call has no defined result."""
        with np.errstate(all="ignore"):
            self._inputs = {name: self._ball(tensor) for name, tensor in case.tensors.items()}
            for name, claim in (claims or {}).items():
                shape = self._inputs[name].shape
                given = claim is not None and claim.shape == shape
                self._inputs[name].claimed = self._ball(claim).value if claim and given else np.zeros(shape)
            try:
                results = catalogue.ops()[case.op].reference(**{**case.args, **self._inputs, **meaning})
            except Undefined:
                return
        self.outputs = results if isinstance(results, tuple) else (results,)

    def _ball(self, tensor: Tensor) -> Ball:
        values = tensor.values.astype(self._precision) if tensor.dtype in FORMATS else tensor.values
        ball = Ball(values, tensor.dtype)
        ball.tracked = tensor.requires_grad
        return ball

    @cached_property
    def gradients(self) -> dict[str, Ball]:
        """By input. Empty where the result has no derivative."""
        result = self.outputs[0] if self.outputs else None
        if not isinstance(result, Ball) or not result.tracked:
            return {}
        with np.errstate(all="ignore"):
            found = backward(result, self._ball(self._case.upstream_tensor(result.shape, result.dtype)))
            # A derivative that is NaN or infinite does not exist, so nothing can be demanded there.
            return {
                name: _finite(found[ball])
                for name, ball in self._inputs.items()
                if ball.tracked and ball in found
            }


def _finite(gradient: Ball) -> Ball:
    return gradient.undecided(~np.isfinite(gradient.value))


def is_well_typed(case: Case) -> bool:
    try:
        catalogue.ops()[case.op].check_types(case.args)
    except Invalid:
        return False
    return True


def is_valid(case: Case) -> bool:
    """Whether a well-typed case keeps every constraint of its op."""
    try:
        Expectation(case, {})
    except Invalid:
        return False
    return True
