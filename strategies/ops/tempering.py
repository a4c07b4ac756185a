"""Recipes for composite ops. No bound decides extreme values there, so only some cases have them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from fuzzops.core.dtypes import Array, convert
from fuzzops.core.op import Recipe
from fuzzops.core.tensor import Shape, Tensor
from fuzzops.reference.bounds import composite

from .._tensors import operand

Change = Callable[[Array, str], Array]
"""From values and their dtype to other values, which are then rounded to it."""

MOSTLY = 0.8
# So many that each kind of values, which is a stretch of `value_kind`, is changed in the same share.
_CYCLES = 10_007


@dataclass(frozen=True)
class Changed:
    """A recipe with a `change` made to a `share` of its fills. Tensors of one value kind change together."""

    recipe: Recipe
    change: Change
    share: float = 1

    @property
    def kinds(self) -> Sequence[str]:
        return getattr(self.recipe, "kinds", ())

    def fill(self, rng: Generator, value_kind: float) -> Tensor:
        tensor = self.recipe.fill(rng, value_kind)
        if value_kind * _CYCLES % 1 >= self.share:
            return tensor
        with np.errstate(all="ignore"):
            return tensor.with_values(convert(self.change(tensor.values, tensor.dtype), tensor.dtype))


def moderate(values: Array, dtype: str) -> Array:
    """With no infinity, and no magnitude so far from 1 that a few products would leave the range."""
    limit = composite.safe_exponent(dtype)
    fraction, exponent = np.frexp(np.where(np.isinf(values), np.sign(values), values))
    return np.asarray(np.ldexp(fraction, np.clip(exponent, -limit, limit)))


def _numbers(values: Array, _: str) -> Array:
    return np.where(np.isnan(values), 0, values)


def tempered(draw: st.DrawFn, dtype: str, shape: Shape, share: float = MOSTLY, **options: Any) -> Changed:
    """Data that is moderate in a `share` of its fills. Half have no NaN either, which has no gradient."""
    return Changed(Changed(operand(draw, dtype, shape, **options), moderate, share), _numbers, 0.5)


def _weights(values: Array, dtype: str) -> Array:
    return np.asarray(np.abs(np.nan_to_num(moderate(values, dtype), nan=1)))


def weights(draw: st.DrawFn, dtype: str, shape: Shape) -> Changed:
    """Finite, not negative, and with no gradient."""
    return Changed(operand(draw, dtype, shape, differentiable=False), _weights)
