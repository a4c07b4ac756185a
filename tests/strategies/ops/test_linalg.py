"""Right values of linear algebra, and which other answers are right too."""

import math

import numpy as np
import pytest

from fuzzops.adapters import paddle
from fuzzops.checks import forward
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation

NAN, ROOT = float("nan"), math.sqrt(0.5)
A, DEFINITE, LOWER = [[1, 2], [3, 4]], [[4, 2], [2, 10]], [[2, 0], [1, 3]]
IDENTITY, SWAP, TURN = [[1, 0], [0, 1]], [[0, 1], [1, 0]], [[0.6, -0.8], [0.8, 0.6]]


@pytest.mark.parametrize(
    ("op", "args", "right"),
    [
        ("det", {"x": A}, [-2]),
        ("det", {"x": [[1, 2], [2, 4]]}, [0]),
        ("det", {"x": np.ones((0, 0))}, [1]),
        ("slogdet", {"x": A}, [math.log(2), -1]),
        ("slogdet", {"x": [[1, 0], [2, 0]]}, [-math.inf, 0]),
        ("inv", {"x": A}, [[[-2, 1], [1.5, -0.5]]]),
        ("matrix_power", {"x": [[1, 1], [0, 1]], "n": -3}, [[[1, -3], [0, 1]]]),
        ("solve", {"x": A, "other": [5, 11]}, [[1, 2]]),
        ("solve", {"x": A, "other": [[7, 10]], "left": False}, [[[1, 2]]]),
        (
            "solve_triangular",
            {"x": [[NAN, 2], [NAN, 7]], "other": [[5], [2]], "unitriangular": True},
            [[[1], [2]]],
        ),
        ("cholesky", {"x": DEFINITE}, [LOWER]),
        ("cholesky_solve", {"x": [[6], [12]], "factor": LOWER}, [[[1], [1]]]),
        ("cholesky_inverse", {"x": LOWER}, [np.array([[10, -2], [-2, 4]]) / 36]),
        ("lu_factor", {"x": A}, [[[3, 4], [1 / 3, 2 / 3]], [2, 2]]),
        ("eigvalsh", {"x": [[2, NAN], [1, 2]]}, [[1, 3]]),
        ("svdvals", {"x": [[0, -2, 0], [3, 0, 0]]}, [[3, 2]]),
        ("pinv", {"x": [[1, 1], [1, 1]], "rtol": 1e-3}, [np.full((2, 2), 0.25)]),
        ("lstsq", {"x": [[1], [1]], "other": [[1], [3]]}, [[[2]]]),
    ],
)
def test_right_values(call, op, args, right):
    for result, value in zip(Expectation(call(op, **args), {}).outputs, right, strict=True):
        assert result.shape == np.shape(value)
        np.testing.assert_allclose(result.value, value, atol=1e-12)
        assert np.all(result.radius < 1e-3)


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("inv", {"x": [[1, 2], [2, 4]]}),
        ("cholesky", {"x": SWAP}),
        ("cholesky_inverse", {"x": [[1j]], "of": "complex64"}),
        ("svd", {"x": [[NAN]]}),
        ("pinv", {"x": [[1, 0], [0, 1e-7]]}),
    ],
)
def test_nothing_is_demanded_of_a_degenerate_matrix(call, op, args):
    assert Expectation(call(op, **args), {}).outputs is None


def test_paddle_is_given_only_triangular_factors_to_invert(call):
    gaps = [paddle.ADAPTER.gap(call("cholesky_inverse", x=LOWER, upper=upper)) for upper in (False, True)]
    assert gaps == [None, "the factor is documented to be triangular"]


@pytest.mark.parametrize(
    ("op", "args", "answers", "right"),
    [
        ("qr", {"x": [[3], [4]]}, [[[0.6], [0.8]], [[5]]], True),
        ("qr", {"x": [[3], [4]]}, [[[-0.6], [-0.8]], [[-5]]], True),
        ("qr", {"x": [[3], [4]]}, [[[-0.6], [-0.8]], [[5]]], False),
        ("qr", {"x": [[3], [4]], "mode": "complete"}, [TURN, [[5], [0]]], True),
        ("qr", {"x": [[3], [4]], "mode": "complete"}, [[[0.6, 0], [0.8, 1]], [[5], [0]]], False),
        ("eigh", {"x": IDENTITY}, [[1, 1], TURN], True),
        ("eigh", {"x": IDENTITY}, [[1, 1], [[1, 1], [0, 0]]], False),
        ("eigh", {"x": SWAP}, [[-1, 1], [[ROOT, -ROOT], [-ROOT, -ROOT]]], True),
        ("eigh", {"x": [[1, 0], [0, 2]]}, [[1, 2], SWAP], False),
        ("svd", {"x": IDENTITY}, [TURN, [1, 1], np.transpose(TURN)], True),
        ("svd", {"x": IDENTITY}, [TURN, [1, 1], TURN], False),
        ("svd", {"x": [[2, 0], [0, 0]]}, [IDENTITY, [2, 0], [[1, 0], [0, -1]]], True),
        ("svd", {"x": [[2, 0], [0, 0]]}, [IDENTITY, [2, 0], [[-1, 0], [0, 1]]], False),
        ("lu_factor", {"x": [[1, 2], [-1, 0]]}, [[[-1, 0], [-1, 2]], [2, 2]], True),
        ("lu_factor", {"x": A}, [[[1, 2], [3, -2]], [1, 2]], False),
    ],
)
def test_every_right_factorisation_passes_and_no_other(call, op, args, answers, right):
    case = call(op, **args)
    kinds = [result.dtype for result in Expectation(case, {}).outputs]
    outcome = Outcome(
        tuple(Tensor(kind, np.array(answer, kind)) for kind, answer in zip(kinds, answers, strict=True))
    )
    comparisons = forward.CHECK.comparisons(Expectation(case, {}, outcome), outcome)
    assert all(comparison is True for comparison in comparisons) == right


@pytest.mark.parametrize("op", ["cholesky", "eigvalsh"])
def test_gradients_among_hermitian_matrices(call, op):
    x, step = np.array([[4, 1 - 1j], [1 + 1j, 3]]), 1e-6 * np.array([[1, 2 + 3j], [2 - 3j, -1]])

    def loss(values):
        case = call(op, "complex128", (1.0, -2.0, 0.5), x=values)
        result = Expectation(case, {}).outputs[0]
        return (result.value * case.upstream_tensor(result.shape, result.dtype).values.conj()).real.sum()

    gradient = Expectation(call(op, "complex128", (1.0, -2.0, 0.5), x=x), {}).gradients["x"]
    assert (gradient.value.conj() * step).real.sum() == pytest.approx((loss(x + step) - loss(x - step)) / 2)


def test_only_a_singular_matrix_may_be_refused_as_one(call):
    message = "(InvalidArgument) Input is not invertible."
    assert paddle.ADAPTER.refusal(call("slogdet", x=[[0]]), message)
    assert not paddle.ADAPTER.refusal(call("slogdet", x=A), message)


def test_paddle_promises_no_basis_for_an_empty_matrix(call):
    assert paddle.ADAPTER.gap(call("svd", x=np.ones((0, 1)), full_matrices=True))
    assert not paddle.ADAPTER.gap(call("svd", x=np.ones((0, 1, 1)), full_matrices=True))
