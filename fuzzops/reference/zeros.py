"""The sign of zero, for the strict profile. There a zero has a sign if and only if its radius is zero."""

from collections.abc import Iterable

import numpy as np

from fuzzops.core import catalogue, dtypes
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball


class SignedBall(Ball):
    """One whose exact zeros must have their sign."""

    __slots__ = ()


def signed(op: str, operands: Iterable[Ball], result: Ball) -> Ball:
    """`result` with the radius of each zero as this module reads it, and with no derivative."""
    grammar = catalogue.grammar()
    if result.dtype not in dtypes.FLOATS or grammar.kinds.get(op) == "moves":
        return result
    zero, radius = result.value == 0, np.broadcast_to(result.radius, result.shape)
    certain = np.isfinite(radius) & (op in grammar.signed_zeros)
    for operand in operands if certain.any() else ():
        exact = np.asarray(operand.radius == 0) & (not operand.is_complex)
        certain = certain & (exact if grammar.stackings.get(op) == "pointwise" else exact.all())
    loose = np.maximum(radius, bounds.underflow(result.dtype))
    return Ball(result.value, result.dtype, np.where(zero, np.where(certain, 0, loose), radius))
