"""Activation functions."""

import numpy as np

from fuzzops.ball import Ball
from fuzzops.dtypes import NUMBERS
from fuzzops.op import Op

from .unary import kinked, singles


def relu(x: Ball) -> Ball:
    result = kinked(x, np.maximum(x.value, 0), 0, 1)
    if x.error is None or not x.tracked:
        return result
    # An operand that is itself rounded may lie on either side of the kink.
    near = Ball(np.where(np.abs(x.value) > x.radius, x.value, 0), x.dtype).derived((x, lambda g: g))
    return kinked(near, result.value, 0, 1).widened(x.radius)


OPS = (Op("relu", "activation", singles, relu, NUMBERS),)
