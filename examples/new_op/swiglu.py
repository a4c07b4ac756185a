"""A kernel for the op of swiglu_op.py: `fuzzops run --target examples/new_op/swiglu.py`."""

import torch
from swiglu_op import SWIGLU

import fuzzops


@fuzzops.kernel(like=SWIGLU, framework="torch")
def swiglu(x, gate, beta):
    return x * gate * torch.sigmoid(beta * gate)
