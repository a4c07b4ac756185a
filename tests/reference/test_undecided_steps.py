"""Each kind of place where a user's torch or NumPy reference declines to judge is still needed.

A row has a reference, an input, and another answer that a right kernel may give. That answer lies far from
the reference's value, and only where there is no bound.
"""

from math import inf, nan

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from fuzzops.core import dtypes
from fuzzops.core.op import Undefined
from fuzzops.core.tensor import Tensor
from fuzzops.reference import tracing
from fuzzops.reference.aten.interpreter import interpreted
from fuzzops.reference.ball import Ball, backward
from fuzzops.runners import torch_trace

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore:.*degrees of freedom")


def _download(tensor):
    name = str(tensor.dtype).removeprefix("torch.")
    values = tensor.detach().double() if tensor.is_floating_point() else tensor.detach()
    return Tensor(name, dtypes.convert(values.numpy().copy(), name))


def _evaluate(path, args, upstream):
    held = {
        name: torch.tensor(value.values, requires_grad=value.requires_grad)
        if isinstance(value, Tensor)
        else value
        for name, value in args.items()
    }
    tracked = [value for value in held.values() if getattr(value, "requires_grad", False)]
    given = upstream and (upstream[0], torch.tensor(upstream[1].values))
    try:
        return list(map(_download, torch_trace.evaluated(path, held, tracked, given)))
    except RuntimeError as error:
        raise Undefined(path) from error


def _leaf(values, dtype):
    x = Ball(dtypes.wide(dtypes.convert(values, dtype)), dtype)
    x.tracked = True
    return x


def _with_gradient(result, x):
    upstream = Ball(np.ones(result.shape), result.dtype)
    return {"result": result, "gradient": backward(result, upstream)[x] if result.tracked else None}


def of_torch(reference, values, dtype="float32"):
    x = _leaf(values, dtype)
    tensor = torch.tensor(x.value, dtype=getattr(torch, dtype), requires_grad=True)
    trace = torch_trace.traced(lambda: reference(tensor), {"x": tensor}, (), _download)
    return _with_gradient(interpreted(trace, {"x": x}, _evaluate, None)[0], x)


def of_numpy(reference, values, dtype="float32"):
    x = _leaf(values, dtype)
    return _with_gradient(tracing.follow(reference, {"x": x}, dtype)[0][0], x)


class StraightThrough(torch.autograd.Function):
    forward = staticmethod(lambda _, x: x.round())
    backward = staticmethod(lambda _, g: g)


def noisy(x):
    """Equal to `x`, but for its roundings."""
    return x / 3 * 3


def above_one(x):
    """0 or 1 at 1, as the roundings fall."""
    return (noisy(x) > 1).long()


def opaque(function):
    return lambda x: function(np.asarray(x))


ROWS = torch.tensor([[5.0, 7.0], [5.0, 7.0]])
RESULTS = {
    "0 / 0": (of_torch, lambda x: x / x, [0, 2], [1, 1]),
    "a comparison": (of_torch, lambda x: noisy(x) > 1, [1, 2], [1, 1]),
    "a cast to bool": (of_torch, lambda x: (noisy(x) - 1).bool(), [1, 2], [1, 1]),
    "integers after a comparison": (of_torch, lambda x: above_one(x) | 4, [1, 2], [5, 5]),
    "a pole within the bound": (of_torch, lambda x: (1 / (noisy(x) - 1)).isinf(), [1, 2], [0, 0]),
    "a pole that is replaced": (of_torch, lambda x: (1 / (noisy(x) - 1)).nan_to_num(), [1, 2], [8e6, 1]),
    "an integer that does not fit": (of_torch, lambda x: x.to(torch.int8), [300, 2], [127, 2]),
    "float8 that does not fit": (of_torch, lambda x: x.to(torch.float8_e5m2), [1e6, 2], [inf, 2]),
    "memory that is not written": (of_torch, lambda x: torch.cat([torch.empty(1), x]), [2], [9, 2]),
    "an index": (of_torch, lambda x: ROWS[0].gather(0, above_one(x)), [1, 2], [7, 7]),
    "a label": (of_torch, lambda x: F.nll_loss(ROWS, above_one(x), reduction="none"), [1, 2], [-7, -7]),
    "a near tie": (of_torch, lambda x: noisy(x).argmax(1) | 4, [[1, 1], [1, 2]], [5, 5]),
    "NaN has no rank": (of_torch, lambda x: x.sqrt().argmax(1), [[-1, 1], [1, 2]], [1, 1]),
    "no rule, after a pole": (of_torch, lambda x: torch.special.i0e(1 / (noisy(x) - 1)), [1], [1e-2]),
    "the least logit": (of_torch, lambda x: x.log_softmax(0), [-3e38, 0], [-3e38, 0]),
    "float16 overflows": (of_torch, lambda x: x * 300 / 300, [300, 2], [inf, 2], "float16"),
    "a mean of squares in float16": (of_torch, lambda x: F.mse_loss(x, x * 0), [200, 200], inf, "float16"),
    "a mean of labels in float16": (
        of_torch,
        lambda x: F.nll_loss(x, torch.tensor([0, 0])),
        [[-4e4], [-4e4]],
        inf,
        "float16",
    ),
    "NumPy: 0 / 0": (of_numpy, lambda x: x / x, [0, 2], [1, 1]),
    "NumPy: a comparison": (of_numpy, lambda x: x / 3 * 3 > 1, [1, 2], [1, 1]),
    "NumPy: overflow": (of_numpy, lambda x: np.log1p(np.exp(x)), [800, 0], [800, np.log(2)]),
    "NumPy: overflow, and back": (of_numpy, lambda x: x / np.sqrt(x * x), [1e200, 2], [1, 1], "float64"),
    "NumPy: a period within the bound": (of_numpy, lambda x: np.sin(x / 3), [1e9, 0], [-1, 0]),
    "black box: overflow": (of_numpy, opaque(lambda x: np.log1p(np.exp(x))), [800], [800]),
    "black box: a comparison": (of_numpy, opaque(lambda x: x > 1), [1, 2], [1, 1]),
    "black box: extreme values": (of_numpy, opaque(np.linalg.norm), [1e30], inf),
}
GRADIENTS = {
    "an infinite result": (of_torch, torch.log, [0, 1], [0, 1]),
    "the variance of one element": (of_torch, lambda x: x.var() + x, [1], [nan]),
    "an autograd class": (of_torch, StraightThrough.apply, [0.3], [1]),
    "a cast to float8": (of_torch, lambda x: x.to(torch.float8_e5m2).float() * 1.1, [1], [1]),
    "a negative size": (of_torch, lambda x: torch.polar(x[0], x[1]).real, [-2, 0], [-1, 0]),
    "a branch": (of_torch, lambda x: torch.where(noisy(x) > 1, x, 0), [1, 2], [1, 1]),
    "an index": (of_torch, lambda x: x.gather(0, above_one(x[:1])), [1, 2], [0, 1]),
    "a row that is all hidden": (of_torch, lambda x: x.softmax(0).nan_to_num(), [-inf], [nan]),
    "a cube in float16": (of_torch, lambda x: x.rsqrt(), [1e-4, 1], [-inf, -0.5], "float16"),
    "a slope in float16": (of_torch, lambda x: x[0] / x[1] / 99, [3e-3, 1e-4], [101, -inf], "float16"),
    "torch has no derivative": (of_torch, lambda x: torch.special.zeta(x, 2), [2], [-0.94]),
    "NumPy: a kink": (of_numpy, lambda x: np.abs(x), [0, 2], [1, 1]),
    "NumPy: a branch": (of_numpy, lambda x: np.where(x > 0, x, 0), [0, 2], [1, 1]),
    "NumPy: a tie": (of_numpy, lambda x: x.max(), [2, 2, 1], [0.5, 0.5, 0]),
    "NumPy: extreme values": (of_numpy, lambda x: x / (1 + x), [1e30], [nan]),
    "black box: a tie": (of_numpy, opaque(np.max), [2, 2], [1, 0]),
    "black box: ill-conditioned": (of_numpy, opaque(lambda x: x**2 - 1), [1.0001], [2.0002]),
}


def _assert_needed(kind, follow, reference, values, answer, dtype="float32"):
    ball = follow(reference, values, dtype)[kind]
    differs = ~np.isclose(dtypes.wide(ball.value), answer, rtol=1e-2, atol=0)
    assert differs.any()
    assert np.broadcast_to(~np.isfinite(ball.radius), ball.shape)[differs].all()
    return ball, differs


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_undecided_just_where_another_is_right(name):
    ball, differs = _assert_needed("result", *RESULTS[name])
    assert np.broadcast_to(np.isfinite(ball.radius), ball.shape)[~differs].all()


@pytest.mark.parametrize("name", GRADIENTS)
def test_a_gradient_is_undecided_where_another_is_right(name):
    _assert_needed("gradient", *GRADIENTS[name])


@pytest.mark.parametrize("reference", [lambda x: x if noisy(x) > 1 else -x, lambda x: above_one(x).nonzero()])
def test_a_branch_or_a_shape_that_hinges_on_a_rounding_is_undefined(reference):
    assert of_torch(reference, [2])["result"].size == 1
    with pytest.raises(Undefined, match="depends on a rounding"):
        of_torch(reference, [1])


def test_a_nan_leaves_the_gradients_of_other_rows_decided():
    gradient = of_torch(lambda x: x / x.sum(1, keepdim=True), [[0, 0], [1, 2]])["gradient"]
    assert np.isfinite(gradient.radius).tolist() == [[False, False], [True, True]]


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        (lambda x: x.log_softmax(0), [-inf, 0]),
        (lambda x: x.nan_to_num(neginf=-9), [-9, 1]),
        (torch.nan_to_num, [np.finfo("float32").min, 1]),
    ],
)
def test_a_masked_logit_has_a_decided_result(reference, expected):
    result = of_torch(reference, [-inf, 1])["result"]
    assert result.value.tolist() == pytest.approx(expected)
    assert np.isfinite(result.radius).all()


def test_a_masked_logit_passes_its_gradient_on():
    assert of_torch(lambda x: x.log_softmax(0), [-inf, 0])["gradient"].value[0] == 1


def test_polar_has_a_gradient():
    gradient = of_torch(lambda x: torch.view_as_real(torch.polar(x[0], x[1])), [2, 0.5])["gradient"]
    cos, sin = np.cos(0.5), np.sin(0.5)
    assert gradient.value.tolist() == pytest.approx([cos + sin, 2 * (cos - sin)])
    assert (gradient.radius < 1e-4).all()
