"""Float8: conversions, and the scaled matrix product."""

import numpy as np
from hypothesis import strategies as st

from fuzzops.core.dtypes import FLOAT8, FORMATS, HALVES, Array, convert, wide
from fuzzops.core.op import Op, StoredDType, require, require_size
from fuzzops.reference import bounds
from fuzzops.reference.ball import Ball

from .._choices import composed, one_in, pick, weighted
from .._tensors import operand
from .formulas import any_of
from .jumps import stepped
from .linear import sides
from .operands import Arguments, stored
from .tempering import MOSTLY, Changed, moderate, tempered

_RESULTS = ("float32", *HALVES, *FLOAT8)


def decoded(x: Ball) -> Ball:
    """float32 holds every float8 exactly."""
    return Ball(x.value, "float32", x.error)


def encoded(x: Ball, dtype: str, saturates: bool) -> Ball:
    """Rounded to nearest even. Past the largest number that `saturates`, or is infinite, or else is NaN."""
    limit = FORMATS[dtype].max if saturates else np.inf
    result = stepped(x, lambda values: wide(convert(np.clip(values, -limit, limit), dtype)))
    return Ball(result.value, dtype, result.error)


def scaled_mm(
    x: Ball,
    other: Ball,
    scale_a: Ball,
    scale_b: Ball,
    bias: Ball | None = None,
    out_dtype: StoredDType | None = None,
    *,
    saturates: bool = False,
) -> Ball:
    """`(x * scale_a) @ (other * scale_b) + bias`, formed in float32. By default it has the dtype of `x`.

    The scales are both single numbers, or else a column for the rows of `x` and a row for the columns.
    """
    dtype = out_dtype or x.dtype
    require(other.dtype in FLOAT8 and dtype in _RESULTS, "the product is of float8, and at most float32")
    require(x.ndim == other.ndim == 2, "the operands must be matrices", "rank")
    require(x.shape[1] == other.shape[0], "the inner sizes differ", "shape")
    require_size((rows := x.shape[0], columns := other.shape[1]))
    require(scale_a.dtype == scale_b.dtype == "float32", "the scales must be float32")
    require(scale_a.size in (1, rows) and scale_b.size in (1, columns), "a scale does not fit", "shape")
    require((scale_a.shape, scale_b.shape) in (((), ()), ((rows, 1), (1, columns))), "the scales do not pair")
    require(not any(t and t.tracked for t in (x, other, scale_a, scale_b, bias)), "there is no gradient")
    left, right = decoded(x), decoded(other)
    product = left @ right
    result = any_of(
        product * (scale_a * scale_b), product * scale_a * scale_b, (left * scale_a) @ (right * scale_b)
    )
    # The orders differ in what they make of a scale that is not finite.
    result = result.undecided(~(np.isfinite(scale_a.value) & np.isfinite(scale_b.value)))
    if bias is not None:
        require(bias.size == columns, "the bias must have an element for each column", "shape")
        require(bias.ndim == 1 and bias.dtype == _bias_dtype(dtype), "the bias must suit the result")
        result = result + stored(bias, "float32")
        result = result.widened(bounds.carried_term(bias.value, x.shape[1], "float32"))
    return encoded(result, dtype, saturates) if dtype in FLOAT8 else result.rounded_to(dtype)


def _bias_dtype(result: str) -> str:
    return "bfloat16" if result in FLOAT8 else result


def _finite(values: Array, dtype: str) -> Array:
    largest = FORMATS[dtype].max
    return np.nan_to_num(values, nan=largest, posinf=largest, neginf=-largest)


def _positive(values: Array, dtype: str) -> Array:
    return np.asarray(np.abs(np.nan_to_num(moderate(values, dtype), nan=1)))


@composed
def _scaled_products(draw: st.DrawFn, dtype: str) -> Arguments:
    rows, inner, columns, _ = sides(draw, dtype)
    out_dtype = draw(
        weighted({"float32": 5, "bfloat16": 4, "float16": 2, None: 2, **dict.fromkeys(FLOAT8, 1)})
    )
    by_row = draw(one_in(3))
    recipes = {
        "x": (dtype, (rows, inner), _finite),
        "other": (pick(draw, FLOAT8), (inner, columns), _finite),
        "scale_a": ("float32", (rows, 1) if by_row else (), _positive),
        "scale_b": ("float32", (1, columns) if by_row else (), _positive),
    }
    args: Arguments = {
        name: Changed(operand(draw, own, shape, differentiable=False), change, MOSTLY)
        for name, (own, shape, change) in recipes.items()
    }
    if draw(one_in(3)):
        args["bias"] = tempered(draw, _bias_dtype(out_dtype or dtype), (columns,), differentiable=False)
    return args | {"out_dtype": out_dtype}


OPS = (Op("scaled_mm", "quantisation", _scaled_products, scaled_mm, FLOAT8),)
