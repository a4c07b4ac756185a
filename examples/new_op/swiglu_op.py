"""A new op: a strategy for its arguments, and a NumPy reference."""

import numpy as np
from hypothesis import strategies as st

import fuzzops
from fuzzops import strategies as fs


@st.composite
def arguments(draw, dtype):
    shape = draw(fs.shapes(min_rank=1))
    return {
        "x": draw(fs.operands(dtype, shape)),
        "gate": draw(fs.operands(dtype, shape)),
        "beta": draw(st.sampled_from([1.0, 1.702, 0.5])),
    }


def swiglu(x, gate, beta=1.0):
    return x * gate / (1 + np.exp(-beta * gate))


SWIGLU = fuzzops.Op("swiglu", "activation", arguments, swiglu)
