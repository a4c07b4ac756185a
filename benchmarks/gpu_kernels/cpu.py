"""The kernels of cuda.py, with their bugs acted out on the CPU."""

import ctypes
import random

import torch

import fuzzops

BLOCK = 64
LIMITS = {"dtypes": ["float32"], "contiguous": True, "empty": False, "backward": False}
row_sum = fuzzops.kernel(like="sum", ranks=1, fixed={"dim": None, "keepdim": False}, **LIMITS)


def _parts(x):
    """In the order in which the blocks happen to end."""
    parts = [block.sum() for block in x.split(BLOCK)]
    return random.sample(parts, len(parts))


@fuzzops.kernel(like="neg", **LIMITS)
def correct(x):
    return torch.empty_like(x).copy_(-x)


@row_sum
def atomic(x):
    return torch.stack(sorted(_parts(x), key=float)).sum()


@row_sum
def race(x):
    return _parts(x)[-1]


@fuzzops.kernel(like="neg", **LIMITS)
def write_out_of_bounds(x):
    ctypes.memset(x.data_ptr() + x.nbytes, 0, 4)
    return -x


@fuzzops.kernel(like="neg", **LIMITS)
def dropped_tail(x):
    result = -x
    result.view(-1)[max(x.numel() // BLOCK, 1) * BLOCK :] = 0
    return result


@fuzzops.kernel(like="neg", **LIMITS)
def asserts(x):
    places = torch.arange(x.numel()) + (x.numel() > 20)
    return -x.reshape(-1).index_select(0, places).reshape(x.shape)


def _in_tf32(x, y):
    """With 10 bits of each mantissa."""
    x, y = ((operand.view(torch.int32) & -(2**13)).view(torch.float32) for operand in (x, y))
    return x @ y


@fuzzops.kernel(like="matmul", ranks=2, **LIMITS)
def float32(x, y):
    return x @ y


@fuzzops.kernel(like="matmul", ranks=2, **LIMITS)
def undeclared_tf32(x, y):
    return _in_tf32(x, y)


@fuzzops.kernel(like="matmul", ranks=2, accuracy="tf32", **LIMITS)
def declared_tf32(x, y):
    return _in_tf32(x, y)
