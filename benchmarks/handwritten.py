"""The Hypothesis tests that someone would write for five ops: what fuzzops' speed is measured against."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import hypothesis
import numpy as np
import scipy.special
import torch
import torch.nn.functional as F
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy.lib.stride_tricks import sliding_window_view

Arrays = tuple[Any, ...]
_SIDES = st.integers(1, 8)


def _floats(shape: Any) -> st.SearchStrategy[Any]:
    return hnp.arrays(np.float32, shape)


def _moderate(shape: Any) -> st.SearchStrategy[Any]:
    """For an op that rounds, since `assert_allclose` knows nothing of overflow and cancellation."""
    return hnp.arrays(np.float32, shape, elements=st.floats(-10, 10, width=32))


@st.composite
def _masked(draw: st.DrawFn) -> Arrays:
    x, mask = draw(hnp.mutually_broadcastable_shapes(num_shapes=2, max_dims=4, max_side=8)).input_shapes
    return draw(_floats(x)), draw(hnp.arrays(bool, mask)), draw(st.floats(width=32))


@st.composite
def _rows(draw: st.DrawFn) -> Arrays:
    x = draw(_moderate(hnp.array_shapes(max_dims=4, max_side=8)))
    return x, draw(st.integers(-x.ndim, x.ndim - 1))


@st.composite
def _factors(draw: st.DrawFn) -> Arrays:
    shapes = hnp.mutually_broadcastable_shapes(signature="(m,k),(k,n)->(m,n)", max_dims=2, max_side=8)
    return tuple(draw(_moderate(shape)) for shape in draw(shapes).input_shapes)


@st.composite
def _images(draw: st.DrawFn) -> Arrays:
    batch, channels, height, width, filters = (draw(_SIDES) for _ in range(5))
    kernel = draw(st.integers(1, height)), draw(st.integers(1, width))
    x, weight = (
        draw(_moderate((batch, channels, height, width))),
        draw(_moderate((filters, channels, *kernel))),
    )
    return x, weight, draw(st.integers(1, 3)), draw(st.integers(0, 2))


def _windows(x: Any, weight: Any, stride: int, padding: int) -> Any:
    padded = np.pad(x, [(0, 0), (0, 0), (padding, padding), (padding, padding)])
    return sliding_window_view(padded, weight.shape[2:], (2, 3))[:, :, ::stride, ::stride]


def _summed_to(g: Any, like: Any) -> Any:
    g = g.sum(tuple(range(g.ndim - like.ndim)))
    return g.sum(tuple(axis for axis, length in enumerate(like.shape) if length == 1), keepdims=True)


def _softmax_gradient(g: Any, x: Any, dim: int) -> Arrays:
    y = scipy.special.softmax(x, dim)
    return (y * (g - (g * y).sum(dim, keepdims=True)),)


def _conv2d_gradients(g: Any, x: Any, weight: Any, stride: int, padding: int) -> Arrays:
    (height, width), (rows, columns) = x.shape[2:], g.shape[2:]
    padded = np.zeros((*x.shape[:2], height + 2 * padding, width + 2 * padding))
    for i, j in np.ndindex(weight.shape[2:]):
        share = np.einsum("nohw,oc->nchw", g, weight[:, :, i, j])
        padded[:, :, i : i + rows * stride : stride, j : j + columns * stride : stride] += share
    of_weight = np.einsum("nohw,nchwij->ocij", g, _windows(x, weight, stride, padding))
    return padded[:, :, padding : padding + height, padding : padding + width], of_weight


@dataclass(frozen=True)
class Test:
    arguments: st.SearchStrategy[Arrays]
    kernel: Callable[..., Any]
    reference: Callable[..., Any]
    gradients: Callable[..., Arrays]

    def check(self, args: Arrays, backward: bool) -> None:
        held = [torch.from_numpy(a) if isinstance(a, np.ndarray) else a for a in args]
        floats = [tensor for tensor in held if torch.is_tensor(tensor) and tensor.is_floating_point()]
        for tensor in floats if backward else ():
            tensor.requires_grad_()
        wide = [a.astype(float) if isinstance(a, np.ndarray) and a.dtype.kind == "f" else a for a in args]
        result = self.kernel(*held)
        np.testing.assert_allclose(result.detach().numpy(), self.reference(*wide), rtol=1e-3, atol=1e-1)
        if backward:
            upstream = torch.randn_like(result)
            found = torch.autograd.grad(result, floats, upstream)
            for actual, expected in zip(found, self.gradients(upstream.double().numpy(), *wide), strict=True):
                np.testing.assert_allclose(actual.numpy(), expected, rtol=1e-3, atol=1e-1)


TESTS = {
    "masked_fill": Test(
        _masked(),
        torch.masked_fill,
        lambda x, mask, value: np.where(mask, value, x),
        lambda g, x, mask, _: (_summed_to(np.where(mask, 0, g), x),),
    ),
    "tril": Test(
        st.tuples(_floats(hnp.array_shapes(min_dims=2, max_dims=4, max_side=8)), st.integers(-9, 9)),
        torch.tril,
        np.tril,
        lambda g, _, diagonal: (np.tril(g, diagonal),),
    ),
    "softmax": Test(_rows(), torch.softmax, scipy.special.softmax, _softmax_gradient),
    "matmul": Test(
        _factors(),
        torch.matmul,
        np.matmul,
        lambda g, a, b: (_summed_to(g @ b.swapaxes(-1, -2), a), _summed_to(a.swapaxes(-1, -2) @ g, b)),
    ),
    "conv2d": Test(
        _images(),
        lambda x, weight, stride, padding: F.conv2d(x, weight, None, stride, padding),
        lambda x, weight, *rest: np.einsum("nchwij,ocij->nohw", _windows(x, weight, *rest), weight),
        _conv2d_gradients,
    ),
}


def run(op: str, backward: bool, seconds: float, seed: int = 0) -> tuple[list[Arrays], float]:
    """The cases of the test, run again and again with Hypothesis' usual 100 examples, and their CPU time."""
    test, seen, began = TESTS[op], [], time.process_time()
    torch.set_num_threads(1)
    while time.process_time() < began + seconds:

        @hypothesis.seed(seed + len(seen))
        @hypothesis.settings(database=None, deadline=None, suppress_health_check=list(hypothesis.HealthCheck))
        @hypothesis.given(test.arguments)
        def check(args: Arrays) -> None:
            seen.append(args)
            test.check(args, backward)

        with np.errstate(all="ignore"):
            check()
    return seen, time.process_time() - began


def bare(op: str, backward: bool, cases: list[Arrays]) -> float:
    """The CPU time of the same cases once they are drawn: the kernel, the reference and the comparison."""
    began = time.process_time()
    with np.errstate(all="ignore"):
        for args in cases:
            TESTS[op].check(args, backward)
    return time.process_time() - began
