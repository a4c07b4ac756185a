"""Hypothesis strategies for tensors and the arguments of operators, usable in any `@given`."""

from fuzzops.core.tensor import Tensor

from ._arguments import axes, axis_tuples, diagonals, paddings
from ._dtypes import dtypes
from ._layouts import Layout, layouts
from ._shapes import broadcastable_shapes, shapes, sizes
from ._tensors import indices, masks, operands, tensors
from ._values import scalars

__all__ = [
    "Layout",
    "Tensor",
    "axes",
    "axis_tuples",
    "broadcastable_shapes",
    "diagonals",
    "dtypes",
    "indices",
    "layouts",
    "masks",
    "operands",
    "paddings",
    "scalars",
    "shapes",
    "sizes",
    "tensors",
]
