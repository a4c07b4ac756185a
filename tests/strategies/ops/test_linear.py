"""Right values of the products, and the variants that split them."""

import numpy as np
import pytest

from fuzzops.adapters import oneflow, paddle, products
from fuzzops.adapters.numpy import ADAPTER
from fuzzops.adapters.template import Code, function, render
from fuzzops.checks.compare import compare
from fuzzops.core import dtypes
from fuzzops.core.op import Invalid
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation

NAN, INF = float("nan"), float("inf")
A, B = [[1, 2], [3, 4]], [[0, 1], [1, 1]]


@pytest.mark.parametrize(
    ("op", "args", "right"),
    [
        ("matmul", {"x": [1j, 2], "other": [1j, 1j], "of": "complex64"}, -1 + 2j),
        ("mm", {"x": A, "other": B}, [[2, 3], [4, 7]]),
        ("bmm", {"x": np.ones((1, 2, 0)), "other": np.ones((1, 0, 1))}, [[[0], [0]]]),
        ("mv", {"x": A, "other": [1, -1]}, [-1, -1]),
        ("dot", {"x": [100, 100], "other": [1, 1], "of": "int8"}, -56),
        ("dot", {"x": A, "other": B}, [2, 7]),
        ("vecdot", {"x": [1j, 2], "other": [1j, 1], "of": "complex64"}, 3),
        ("inner", {"x": [[2]], "other": [[[3], [4]]]}, [[[6, 8]]]),
        ("outer", {"x": [1, 2], "other": [3, 4, 5]}, [[3, 4, 5], [6, 8, 10]]),
        ("kron", {"x": [1, 10], "other": A}, [[1, 2, 10, 20], [3, 4, 30, 40]]),
        ("cross", {"x": [1, 2, 3], "other": [4, 5, 6]}, [-3, 6, -3]),
        ("trace", {"x": A, "offset": -1}, 3),
        ("trace", {"x": A, "offset": 2**63 - 1}, 0),
        ("addmm", {"x": [1, 2], "left": A, "right": B, "beta": 10, "alpha": -1}, [[8, 17], [6, 13]]),
        ("baddbmm", {"x": [NAN], "left": [A], "right": [B], "beta": 0}, [[[2, 3], [4, 7]]]),
        ("linear", {"x": [1, 1], "weight": A, "bias": [10, 20]}, [13, 27]),
        ("bilinear", {"x": [1, 2], "other": [1, -1], "weight": [A], "bias": [5]}, [2]),
        ("tensordot", {"x": A, "other": B, "dims": 2}, 9),
        ("tensordot", {"x": A, "other": B, "dims": (0,), "other_dims": (-1,)}, [[3, 4], [4, 6]]),
        ("einsum", {"x": A, "x_labels": (0, 0)}, 5),
        ("einsum", {"x": A, "x_labels": (1, 0)}, [[1, 3], [2, 4]]),
        ("einsum", {"x": A, "x_labels": (-1, 0), "y": [10], "y_labels": (0,), "output": (-1,)}, [30, 70]),
        ("cdist", {"x": [[0, 0]], "other": [[3, 4], [0, -1]]}, [[5, 1]]),
        ("cdist", {"x": [[0, 0]], "other": [[3, 4], [0, -1]], "p": 0}, [[2, 1]]),
        ("cdist", {"x": [[0, 0]], "other": [[3, -4], [NAN, 1]], "p": INF}, [[4, NAN]]),
    ],
)
def test_right_values(call, op, args, right):
    (result,) = Expectation(call(op, **args), {}).outputs
    np.testing.assert_array_equal(result.value, right)
    assert result.shape == np.shape(right)
    assert np.all(result.radius < 1e-4)


@pytest.mark.parametrize(
    ("op", "args", "breach"),
    [
        ("mm", {"x": A, "other": [1, 2]}, "rank"),
        ("bmm", {"x": [A], "other": [A, A]}, "shape"),
        ("cross", {"x": [1, 2], "other": [1, 2]}, "shape"),
        ("einsum", {"x": A, "x_labels": (0,)}, "rank"),
        ("einsum", {"x": A, "x_labels": (0, 1), "output": (2,)}, "axis"),
        ("linear", {"x": A, "weight": A, "bias": [1]}, None),
    ],
)
def test_only_meaningless_calls_are_breaches(call, op, args, breach):
    with pytest.raises(Invalid) as raised:
        Expectation(call(op, **args), {})
    assert raised.value.breach == breach


@pytest.mark.parametrize(
    ("op", "args", "answer"),
    [
        # The bias is lost when the sum starts from it.
        ("linear", {"x": [4096, -4096], "weight": [[4096, 4096]], "bias": [0.25]}, [0]),
        # BLAS does not read the matrices.
        ("addmm", {"x": [[1]], "left": [[NAN]], "right": [[1]], "alpha": 0}, [[1]]),
        # The sum may be taken ahead of the product.
        ("einsum", {"x": [2, -1], "x_labels": (0,), "y": [INF], "y_labels": (1,), "output": ()}, INF),
        ("einsum", {"x": [NAN], "x_labels": (0,), "y": [], "y_labels": (0,)}, NAN),
        # The expanded square cancels.
        ("cdist", {"x": [[4096]], "other": [[4096.5]], "compute_mode": "use_mm_for_euclid_dist"}, [[0]]),
    ],
)
def test_other_orders_of_evaluation_are_no_failure(call, op, args, answer):
    (result,) = Expectation(call(op, **args), {}).outputs
    assert compare(0, result, Tensor("float32", np.array(answer, "float32"))) in (True, False)


def test_labels_are_printed_as_an_equation():
    args = {
        "x": Code("x"),
        "x_labels": (-1, 0, 0),
        "y": Code("y"),
        "y_labels": (2,),
        "z": None,
        "z_labels": (),
        "output": (2, -1),
    }
    assert render(products.einsum("einsum"), args) == "einsum('...aa,c->c...', x, y)"


@pytest.mark.parametrize("variant", ADAPTER.variants["matmul"], ids=lambda variant: variant.name)
@pytest.mark.parametrize("scale", [1, 2.0**-12])
def test_chunks_stay_within_the_bound_in_half_precision(call, variant, scale):
    rng = np.random.default_rng(0)
    x, other = (dtypes.convert(rng.standard_normal((9, 60)) * scale, "float16") for _ in range(2))
    case = call("matmul", "float16", x=x, other=other, transpose_x=True)
    chunked = function(variant.template, {}, case.args)(**case.args | {"x": x, "other": other})
    assert compare(0, Expectation(case, {}).outputs[0], Tensor("float16", chunked)) is True


def test_an_epsilon_in_the_divisor_of_a_distance_is_wrong(call):
    case = call("cdist", "float64", (1.0,), x=[[2]], other=[[1]])
    guarded = Tensor("float64", np.array([[1 / (1 + 1e-12)]]))
    assert compare("x", Expectation(case, {}).gradients["x"], guarded).wrong.all()


def test_a_rank_that_the_documentation_rules_out_is_not_waived(call):
    assert not paddle.ADAPTER.gap(call("inner", x=[[1], [2]], other=[3]))
    assert not oneflow.ADAPTER.waives(call("addmm", probe="invalid rank", x=[1], left=[1, 2], right=B), "cpu")
