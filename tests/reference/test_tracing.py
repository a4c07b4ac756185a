"""NumPy references get a bound that torch's kernels keep, and that a small error does not."""

import functools

import numpy as np
import pytest
import torch
from scipy import special

from fuzzops.checks.compare import compare
from fuzzops.checks.verdict import Mismatch
from fuzzops.core import dtypes
from fuzzops.core.op import Invalid
from fuzzops.core.tensor import Tensor
from fuzzops.reference import tracing
from fuzzops.reference.ball import Ball, backward
from fuzzops.reference.bounds import profiles

F = torch.nn.functional


def softmax(x):
    weights = np.exp(x - x.max(-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def rotated(x):
    first, second = np.split(x, 2, -1)
    return np.concatenate([-second, first], -1) * np.cos(np.arange(x.shape[-1]))


def through_a_view(x):
    doubled = x + x
    row = doubled[0]
    row *= 3
    return doubled


TRACED = {
    "softmax": (softmax, lambda x: x.softmax(-1)),
    "silu": (lambda x: x / (1 + np.exp(-x)), F.silu),
    "gelu": (lambda x: x * special.ndtr(x), F.gelu),
    "tanh": (lambda x: 30 * np.tanh(x / 30) ** 3, lambda x: 30 * (x / 30).tanh() ** 3),
    "leaky": (lambda x: np.where(x > 0, x, 0.1 * x), lambda x: F.leaky_relu(x, 0.1)),
    "clip": (lambda x: np.clip(x, -1, 0.5) * (x < 1), lambda x: x.clamp(-1, 0.5) * (x < 1)),
    "frac": (lambda x: abs(x) - np.floor(x), lambda x: x.abs() - x.floor()),
    "norm": (
        lambda x: (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5),
        lambda x: F.layer_norm(x, (6,)),
    ),
    "length": (
        lambda x: np.linalg.norm(x.astype(np.float64), axis=0) + x.min(0),
        lambda x: x.norm(dim=0) + x.amin(0),
    ),
    "gram": (lambda x: x @ x.T + np.einsum("ik,jk->ij", x, x), lambda x: 2 * x @ x.T),
    "scan": (
        lambda x: np.pad(np.cumsum(x, 0), 1).reshape(-1)[::2],
        lambda x: F.pad(x.cumsum(0), (1,) * 4).flatten()[::2],
    ),
    "rotated": (
        rotated,
        lambda x: torch.cat([-x[:, 3:], x[:, :3]], -1) * torch.arange(6.0).cos().to(x.dtype),
    ),
    "hypot": (lambda x: np.hypot(x, x[::-1]), lambda x: x.hypot(x.flip(0))),
}
OPAQUE = {
    "converted": (lambda x: np.asarray(x) ** 2, torch.square),
    "spectrum": (lambda x: np.abs(np.fft.rfft(x)), lambda x: torch.fft.rfft(x).abs()),
    "view": (through_a_view, lambda x: torch.cat([6 * x[:1], 2 * x[1:]])),
}


def judged(reference, kernel, dtype, factor=1):
    """Whether it was traced, and the comparisons of the result and of the gradient."""
    rng = np.random.default_rng(0)
    values = dtypes.convert(rng.permutation(np.linspace(-3, 3.3, 24) + 0.01).reshape(4, 6), dtype)
    x, leaf = (
        Ball(values.astype(float), dtype),
        torch.tensor(values).to(getattr(torch, dtype)).requires_grad_(),
    )
    x.tracked = True
    result = kernel(leaf)
    upstream = dtypes.convert(rng.standard_normal(result.shape), dtype)
    (gradient,) = torch.autograd.grad(result, leaf, torch.tensor(upstream).to(result.dtype))
    with np.errstate(all="ignore"):
        (ball,), traced = tracing.follow(reference, {"x": x}, dtype)
        pairs = (ball, result), (backward(ball, Ball(upstream.astype(float), dtype))[x], gradient)
    held = [
        (ball, dtypes.convert(tensor.detach().double().numpy() * factor, dtype)) for ball, tensor in pairs
    ]
    return traced, *(compare(0, ball, Tensor(dtype, actual)) for ball, actual in held)


@pytest.mark.parametrize("name", TRACED)
def test_a_traced_reference_has_a_tight_bound_and_a_gradient(name):
    assert judged(*TRACED[name], "float32") == (True, True, True)
    for dtype in ("float64", "float16", "bfloat16") if name != "rotated" else ():
        assert not any(isinstance(comparison, Mismatch) for comparison in judged(*TRACED[name], dtype))
    assert all(isinstance(comparison, Mismatch) for comparison in judged(*TRACED[name], "float32", 1.001)[1:])


@pytest.mark.parametrize("name", OPAQUE)
def test_any_other_has_a_loose_bound_and_a_gradient(name):
    assert judged(*OPAQUE[name], "float32") == (False, True, True)
    assert all(isinstance(comparison, Mismatch) for comparison in judged(*OPAQUE[name], "float32", 1.2)[1:])


def test_a_reference_that_overflows_decides_nothing():
    with np.errstate(all="ignore"):
        (ball,), _ = tracing.follow(
            lambda x: np.log1p(np.exp(x)), {"x": Ball(np.array([800.0]), "float32")}, "float32"
        )
    assert compare(0, ball, Tensor("float32", np.array([800], "float32"))) is False


def test_a_call_that_the_reference_refuses_is_invalid():
    with pytest.raises(Invalid, match="the reference raises IndexError"):
        tracing.follow(lambda x: x[5], {"x": Ball(np.ones(2), "float32")}, "float32")


def gradient_of(reference, values):
    x = Ball(np.array(values, float), "float32")
    x.tracked = True
    with np.errstate(all="ignore"):
        (ball,), traced = tracing.follow(reference, {"x": x}, "float32")
        return traced, backward(ball, Ball(np.ones(ball.shape), "float32"))[x]


def test_any_subgradient_is_right_at_a_kink():
    for reference in (lambda x: np.clip(x, a_min=0, a_max=6), lambda x: np.where((x > 0) & (x < 6), x, 0)):
        traced, gradient = gradient_of(reference, [0, 1, 6])
        assert (traced, np.isinf(gradient.radius).tolist()) == (True, [True, False, True])


def test_a_write_through_a_view_is_not_traced_even_where_it_changes_no_value():
    traced, gradient = gradient_of(through_a_view, [[0], [1]])
    assert (traced, gradient.value.ravel().tolist()) == (False, pytest.approx([6, 2]))


def test_a_long_loop_has_a_gradient():
    _, gradient = gradient_of(lambda x: functools.reduce(lambda state, x: state / 2 + x, x), [1] * 1200)
    assert gradient.value[-3:].tolist() == [0.25, 0.5, 1]


def test_tf32_reaches_einsum():
    x = Ball(np.ones((2, 2)) / 3, "float32")
    with profiles.allowing(["tf32"]):
        (ball,), _ = tracing.follow(lambda x: np.einsum("ik,jk->ij", x, x), {"x": x}, "float32")
    assert 2**-9 < ball.radius[0, 0] / ball.value[0, 0] < 2**-8
