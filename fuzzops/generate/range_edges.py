"""Moves a pointwise case to the edge of its op's range, where a result or a slope only just fits.

A kernel whose intermediate results overflow first is wrong only in a narrow band there.
"""

import numpy as np
from numpy.random import Generator

from fuzzops.core import dtypes
from fuzzops.core.case import Case
from fuzzops.core.dtypes import FORMATS, Array
from fuzzops.core.op import Invalid
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation

SHARE = 1 / 16
"""Of the structures, so many have one case moved. That takes as long as all their other cases."""
# Each element stops after a number of halvings in this range, and so at its own distance from the edge.
# The last leaves a thousandth of an element, out of all float64's exponents.
_HALVINGS = range(7, 21)
# Most functions grow with their argument, and the others toward zero.
_OUTWARD_SHARE = 0.75
_MOST_ELEMENTS = 1024


def _fits(case: Case, name: str) -> Array:
    """For each element of the input `name`."""
    expected, shape = Expectation(case, {}), case.tensors[name].shape
    found = np.ones(shape, bool)
    for ball in (*(expected.outputs or ()), expected.gradients.get(name)):
        if isinstance(ball, Ball) and ball.is_float and ball.shape == shape:
            found = found & (np.abs(ball.value) <= FORMATS[ball.dtype].max)
    return found


def at_the_edge(case: Case, rng: Generator) -> Case:
    """With the magnitudes of one input found by bisection. The edge may be the end of the dtype."""
    names = [n for n, t in case.tensors.items() if t.dtype in dtypes.FLOATS and 0 < t.size <= _MOST_ELEMENTS]
    if not names:
        return case
    tensor = case.tensors[name := names[rng.integers(len(names))]]
    form = FORMATS[tensor.dtype]

    def moved(exponents: Array) -> Case:
        values = np.copysign(np.minimum(np.exp2(exponents), form.max), tensor.values)
        return case.changed({name: tensor.with_values(dtypes.convert(values, tensor.dtype))})

    inner = np.full(tensor.shape, rng.choice((-1.0, 1.0)))
    outer = np.log2(np.where(rng.random(tensor.shape) < _OUTWARD_SHARE, form.max, form.tiny))
    halvings = rng.integers(_HALVINGS.start, _HALVINGS.stop, tensor.shape)
    try:
        for step in range(halvings.max()):
            middle = (inner + outer) / 2
            fits = _fits(moved(middle), name)
            inner, outer = np.where(fits & (step < halvings), middle, inner), np.where(fits, outer, middle)
    except Invalid:
        return case
    return moved(inner)
