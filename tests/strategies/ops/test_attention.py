"""Embedding and attention."""

import numpy as np
import pytest

from fuzzops.reference.expectation import Expectation

TABLE = [[3, 4], [0.3, 0.4]]
# The scores are 0 and log 3 for both queries.
HEAD = {"x": [[1], [1]], "key": [[0], [np.log(3)]], "value": [[4], [8]]}


@pytest.mark.parametrize(
    ("args", "right"),
    [
        (HEAD, [[7], [7]]),
        (HEAD | {"scale": 0}, [[6], [6]]),
        (HEAD | {"is_causal": True}, [[4], [7]]),
        (HEAD | {"attn_mask": [[False, True]]}, [[8], [8]]),
        (HEAD | {"attn_bias": [[np.log(3), 0], [0, -np.inf]]}, [[6], [4]]),
        (
            {"x": np.ones((4, 1, 1)), "key": np.ones((2, 1, 1)), "value": [[[1]], [[2]]], "enable_gqa": True},
            [[[1]], [[1]], [[2]], [[2]]],
        ),
    ],
)
def test_attention(call, args, right):
    (result,) = Expectation(call("scaled_dot_product_attention", "float64", **args), {}).outputs
    np.testing.assert_allclose(result.value, right)
    assert np.all(result.radius < 1e-12)


def test_a_query_that_sees_no_key_is_not_judged(call):
    case = call("scaled_dot_product_attention", upstream=(1,), attn_mask=[[False], [True]], **HEAD)
    assert all(np.isinf(gradient.radius).all() for gradient in Expectation(case, {}).gradients.values())
    assert np.isinf(Expectation(case, {}).outputs[0].radius).tolist() == [[True], [False]]


@pytest.mark.parametrize(
    ("args", "reference_kwargs", "right"),
    [
        ({"padding_idx": 0}, {}, TABLE[::-1]),
        ({"padding_idx": -2}, {"zeroes_padding": True}, [[0.3, 0.4], [0, 0]]),
        ({"max_norm": 1}, {}, [[0.3, 0.4], [0.6, 0.8]]),
        ({"max_norm": 1, "norm_type": np.inf}, {}, [[0.3, 0.4], [0.75, 1]]),
    ],
)
def test_embedding(call, args, reference_kwargs, right):
    (result,) = Expectation(
        call("embedding", "float64", x=[1, 0], weight=TABLE, **args), reference_kwargs
    ).outputs
    np.testing.assert_allclose(result.value, right)


@pytest.mark.parametrize(
    ("args", "right"), [({}, [2, 4]), ({"padding_idx": -1}, [2, 0]), ({"scale_grad_by_freq": True}, [2, 2])]
)
def test_the_gradient_of_an_embedding(call, args, right):
    case = call("embedding", upstream=(1, 2, 3), x=[1, 0, 1], weight=[[5], [6]], **args)
    assert Expectation(case, {}).gradients["weight"].value.reshape(-1).tolist() == right
