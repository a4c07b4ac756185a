"""Correct kernels that round otherwise than torch's. Any failure of theirs is a false alarm.

Each calls the stock kernel for its checks and its result's shape, dtype and layout, and then computes the
values in NumPy. Half types are computed in float32. Integer, complex and empty inputs keep the stock values.
"""

from kernels.correct import linear, normalisations, pointwise, reductions
from kernels.correct.implementation import Implementation
from kernels.correct.methods import METHODS

IMPLEMENTATIONS = [
    variable
    for module in (reductions, normalisations, linear, pointwise)
    for variable in vars(module).values()
    if isinstance(variable, Implementation)
]

__all__ = ["IMPLEMENTATIONS", "METHODS", "Implementation"]
