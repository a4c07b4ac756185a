"""Right values of functions of matrices and of packed factorisations, and which other answers are right."""

import math

import mpmath
import numpy as np
import pytest

from fuzzops.checks import forward
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation

NAN, ROOT = float("nan"), math.sqrt(0.5)
A, SWAP, SHEAR = [[1, 2], [3, 4]], [[0, 1], [1, 0]], [[1, 1], [0, 2]]
PACKED, UNPACKED = [[3, 4], [0.5, 2]], [SWAP, [[1, 0], [0.5, 1]], [[3, 4], [0, 2]]]
REFLECTION = {"x": [[NAN], [0.5]], "tau": [1.6]}


def pivots(*rows):
    return Tensor("int32", np.array(rows, "int32"))


@pytest.mark.parametrize(
    ("op", "args", "right"),
    [
        ("addmv", {"x": [1], "left": A, "right": [1, 1], "alpha": 2}, [[7, 15]]),
        ("addmv", {"x": [1], "left": np.ones((0, 3)), "right": [1, 1, 1]}, [[]]),
        ("addr", {"x": [NAN], "left": [1, 2], "right": [3], "beta": 0}, [[[3], [6]]]),
        ("addbmm", {"x": [1], "left": [A, SWAP], "right": [SWAP, SWAP]}, [[[4, 2], [5, 5]]]),
        ("vdot", {"x": [1j, 2], "other": [1j, 1], "of": "complex64"}, [3]),
        ("multi_dot", {"tensors": ([1, 1], A, SWAP, [1, 0])}, [6]),
        ("block_diag", {"tensors": ([], [1, 2], [[3]])}, [[[0, 0, 0], [1, 2, 0], [0, 0, 3]]]),
        ("vander", {"x": [2, 0], "n": 3}, [[[4, 2, 1], [0, 0, 1]]]),
        ("matrix_exp", {"x": [[0, 2], [0, 0]]}, [[[1, 2], [0, 1]]]),
        ("householder_product", REFLECTION, [[[-0.6], [-0.8]]]),
        ("ormqr", {**REFLECTION, "other": [[3, 4]], "left": False}, [[[-5, 0]]]),
        ("geqrf", {"x": [[3], [4]]}, [[[-5], [0.5]], [1.6]]),
        ("lu", {"x": [[1.5, 4], [3, 4]]}, UNPACKED),
        ("lu_unpack", {"x": PACKED, "pivots": pivots(2, 2)}, UNPACKED),
        ("lu_solve", {"x": PACKED, "pivots": pivots(2, 2), "other": [[7], [10]]}, [[[2], [1]]]),
        ("ldl_factor", {"x": [[4, 2], [2, 10]]}, [[[4, 0], [0.5, 9]], [1, 2]]),
        ("ldl_factor", {"x": SWAP}, [[[0, 0], [1, 0]], [-2, -2]]),
        ("ldl_solve", {"x": [[0, 0], [1, 0]], "pivots": pivots(-2, -2), "other": [[1], [2]]}, [[[2], [1]]]),
        ("matrix_norm", {"x": A, "ord": 1}, [6]),
        ("matrix_norm", {"x": A, "ord": -math.inf, "keepdim": True}, [[[3]]]),
        ("matrix_norm", {"x": [[0, -2], [3, 0]], "ord": "nuc"}, [5]),
        ("cond", {"x": A, "p": 1}, [21]),
        ("matrix_rank", {"x": [[1, 2], [2, 4]], "rtol": 1e-3}, [1]),
        ("logdet", {"x": [A, [[2, 0], [0, 3]]]}, [[NAN, math.log(6)]]),
        ("logdet", {"x": [[1j]], "of": "complex64"}, [0.5j * math.pi]),
        ("tensorinv", {"x": [[[1, 2]], [[3, 4]]]}, [[[[-2], [1]], [[1.5], [-0.5]]]]),
        ("tensorsolve", {"x": A, "other": [7, 10], "dims": (0,)}, [[1, 2]]),
        ("cov", {"x": [0, 3], "fweights": [2, 1]}, [3]),
        ("corrcoef", {"x": [[0, 1, 2], [4, 2, 0]]}, [[[1, -1], [-1, 1]]]),
        ("pdist", {"x": [[0, 0], [3, 4], [3, 0]]}, [[5, 3, 4]]),
        ("dist", {"x": [4, 5], "other": [1]}, [5]),
        ("renorm", {"x": [[3, 4], [1, 0]], "p": 2, "dim": 0, "maxnorm": 2.5}, [[[1.5, 2], [1, 0]]]),
    ],
)
def test_right_values(call, op, args, right):
    case = call(op, **{"of": "float64", **args})
    for result, value in zip(Expectation(case, {}).outputs, right, strict=True):
        assert result.shape == np.shape(value)
        np.testing.assert_allclose(result.value, value, atol=1e-12)
        assert np.all(result.radius < 1e-4)


def test_an_empty_vector_takes_a_row_of_the_gradient(call):
    case = call("block_diag", tensors=([], [5, 5]), upstream=(0.0, 0.0, 1.0, 1.0))
    assert Expectation(case, {}).gradients["tensors_1"].value.tolist() == [1, 1]


def test_the_exponential_agrees_with_mpmath(call):
    x = np.random.default_rng(0).normal(0, 1, (3, 5, 5)) * [[[1e-3]], [[1]], [[4]]]
    (result,) = Expectation(call("matrix_exp", x=x, of="float64"), {}).outputs
    with mpmath.workdps(30):
        right = np.array([mpmath.expm(mpmath.matrix(matrix)).tolist() for matrix in x], float)
    assert np.all(np.abs(result.value - right) <= result.radius / 4)


def accepts(case, *results):
    dtypes = (result.dtype for result in Expectation(case, {}).outputs)
    outcome = Outcome(tuple(Tensor(d, np.array(r, d)) for d, r in zip(dtypes, results, strict=True)))
    return all(found is True for found in forward.CHECK.comparisons(Expectation(case, {}, outcome), outcome))


@pytest.mark.parametrize(
    ("op", "x", "results", "is_right"),
    [
        ("eigvals", SHEAR, [[2, 1]], True),
        ("eigvals", SHEAR, [[1, 1]], False),
        ("eigvals", [[0, -1], [1, 0]], [[-1j, 1j]], True),
        ("eig", SHEAR, [[2, 1], [[ROOT * 1j, -1], [ROOT * 1j, 0]]], True),
        ("eig", SHEAR, [[1, 2], [[ROOT, 1], [ROOT, 0]]], False),
        ("eig", SHEAR, [[1, 2], [[1, 1], [0, 1]]], False),
        ("eig", [[1, 0], [0, 1]], [[1, 1], [[0.6, -0.8], [0.8, 0.6]]], True),
        ("geqrf", [[3], [4]], [[[5], [-2]], [0.4]], False),
        ("geqrf", [[0], [4]], [[[4], [-1]], [1]], True),
        ("ldl_factor", [[4, 2], [2, 8]], [[[8, 0], [0.25, 3.5]], [2, 2]], True),
        ("ldl_factor", [[2**-6, 1], [1, 0]], [[[2**-6, 0], [64, -64]], [1, 2]], False),
    ],
)
def test_other_answers(call, op, x, results, is_right):
    assert accepts(call(op, x=x), *results) == is_right


@pytest.mark.parametrize(
    ("op", "x"), [("eigvals", [[1, 1], [0, 1]]), ("eig", [[NAN]]), ("matrix_exp", [[100]]), ("cov", [1])]
)
def test_nothing_is_demanded_of_a_degenerate_call(call, op, x):
    assert Expectation(call(op, x=x), {}).outputs is None
