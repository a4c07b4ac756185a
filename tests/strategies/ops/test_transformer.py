"""The parts of a transformer."""

import numpy as np
import pytest

from fuzzops.core.tensor import Tensor
from fuzzops.reference.expectation import Expectation

inf, log = np.inf, np.log
# A quarter turn of the first pair, and none of the second.
TURN = {"x": [[[[1, 2, 3, 4]]]], "cos_cache": [[[0, 1]]], "sin_cache": [[[1, 0]]]}
ONE_HEAD = {
    "x": [[1]],
    "key": [[0], [log(3)]],
    "value": [[2], [4]],
    "num_heads": 1,
    "in_proj_weight": [[1], [1], [2]],
    "out_proj_weight": [[10]],
}
# Three experts that multiply by 1, 10 and 100, with the shares 1/8, 2/8 and 5/8.
EXPERTS = {
    "x": [[1]],
    "router_logits": log([[1, 2, 5]]),
    "w1": np.ones((3, 1, 1)),
    "w2": [[[1]], [[10]], [[100]]],
    "activation": "relu",
}


def offsets(*ends):
    return Tensor("int32", np.array(ends, "int32"))


@pytest.mark.parametrize(
    ("op", "args", "right"),
    [
        ("safe_softmax", {"x": [[-inf, -inf], [0, log(3)]], "dim": 1}, [[[0, 0], [0.25, 0.75]]]),
        ("masked_softmax", {"x": [0, np.nan, log(3)], "mask": [False, True, False]}, [[0.25, 0, 0.75]]),
        (
            "masked_softmax",
            {"x": np.zeros((1, 1, 2, 2)), "mask": [[True, False]], "mask_type": 1},
            [[[[[0, 1], [0, 1]]]]],
        ),
        (
            "scaled_dot_product_flash_attention_for_cpu",
            {"x": [[[[1]]]], "key": [[[[0], [log(3)]]]], "value": [[[[4], [8]]]], "dropout_p": 0.0},
            [[[[[7]]]], [[[log(4)]]]],
        ),
        ("multi_head_attention_forward", ONE_HEAD | {"need_weights": True}, [[[70]], [[0.25, 0.75]]]),
        ("multi_head_attention_forward", ONE_HEAD | {"key_padding_mask": [False, True]}, [[[40]]]),
        ("moe", EXPERTS, [[[62.5]]]),
        ("moe", EXPERTS | {"k": 2}, [[[65]]]),
        ("moe", EXPERTS | {"k": 2, "normalize": True}, [[[520 / 7]]]),
        ("rotary_embedding", TURN, [[[[[-3, 2, 1, 4]]]]]),
        ("rotary_embedding", TURN | {"interleaved": True}, [[[[[-2, 1, 3, 4]]]]]),
        (
            "rotary_embedding",
            {"x": [[[1, 2, 3, 4]]], "cos_cache": [[1], [0]], "sin_cache": [[0], [1]], "position_ids": [[1]]}
            | {"num_heads": 1, "rotary_embedding_dim": 2},
            [[[[-2, 1, 3, 4]]]],
        ),
        ("silu_and_mul", {"x": [log(3), 4]}, [[3 * log(3)]]),
        (
            "grouped_mm",
            {"x": [[1], [2], [3]], "other": [[[10]], [[0]], [[100]]], "offs": offsets(1, 1, 3)},
            [[[10], [200], [300]]],
        ),
        (
            "grouped_mm",
            {"x": [[1, 2, 3]], "other": [[1], [10], [100]], "offs": offsets(1, 2)},
            [[[[1]], [[20]]]],
        ),
        ("linear_cross_entropy", {"x": [[1]], "linear_weight": [[0], [log(3)]], "target": [0]}, [[log(4)]]),
    ],
)
def test_known_values(call, op, args, right):
    results = Expectation(call(op, "float64", **args), {}).outputs
    for result, expected in zip(results, right, strict=True):
        np.testing.assert_allclose(result.value, np.array(expected, float), strict=True)
        assert np.all(result.radius < 1e-10)


@pytest.mark.parametrize(("k", "is_decided"), [(1, [False, True]), (2, [True, False])])
def test_a_token_is_not_judged_if_its_last_expert_ties_with_the_next(call, k, is_decided):
    case = call("moe", **EXPERTS | {"x": [[1], [1]], "router_logits": [[2, 2, 0], [2, 0, 0]], "k": k})
    assert np.isfinite(Expectation(case, {}).outputs[0].radius).ravel().tolist() == is_decided
