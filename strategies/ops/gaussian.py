"""Normal numbers of a given shape, whose mean and deviation are both Python numbers."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.op import DType, Scalar, require_size
from fuzzops.core.tensor import Shape
from fuzzops.reference.ball import Ball

from .._choices import composed, pick
from .._shapes import shapes
from .operands import Arguments
from .random_numbers import LOCATIONS, SCALES, filled, normal, random_op


def gaussian(shape: Shape, dtype: DType, mean: Scalar = 0.0, std: Scalar = 1.0) -> Ball:
    require_size(shape)
    return normal(filled(Ball(np.broadcast_to(0.0, shape), dtype), mean), std)


@composed
def _gaussians(draw: st.DrawFn, dtype: str) -> Arguments:
    return {"shape": draw(shapes()), "dtype": dtype, "mean": pick(draw, LOCATIONS), "std": pick(draw, SCALES)}


OPS = (random_op("gaussian", _gaussians, gaussian),)
