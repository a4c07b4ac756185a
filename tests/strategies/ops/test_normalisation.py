"""Softmax, norms and distances."""

import numpy as np
import pytest

from fuzzops.reference.expectation import Expectation

inf = np.inf
ROOT = np.sqrt(2)


def admits(ball, values):
    return bool((np.abs(ball.value - values) <= ball.radius).all())


@pytest.mark.parametrize(
    ("op", "args", "right"),
    [
        ("softmax", {"x": [0, np.log(3), -inf], "dim": 0}, [0.25, 0.75, 0]),
        ("log_softmax", {"x": [2, -inf, -100], "dim": 0}, [0, -inf, -102]),
        ("layer_norm", {"x": [1, 3], "normalized_shape": (2,), "bias": [1, 1], "eps": 3}, [0.5, 1.5]),
        ("rms_norm", {"x": [1, 7], "normalized_shape": (2,), "weight": [6, 12], "eps": 11}, [1, 14]),
        ("group_norm", {"x": [[0, 2, 5, 5]], "num_groups": 2, "eps": 3}, [[-0.5, 0.5, 0, 0]]),
        ("instance_norm", {"x": [[[0, 2]], [[7, 5]]], "eps": 3}, [[[-0.5, 0.5]], [[0.5, -0.5]]]),
        ("batch_norm_relu", {"x": [[0], [2]], "training": True, "eps": 3}, [[0], [0.5]]),
        ("local_response_norm", {"x": [[[1], [2]]], "size": 2, "alpha": 2, "beta": 1}, [[[1 / 2], [1 / 3]]]),
        ("normalize", {"x": [3, -4]}, [0.6, -0.8]),
        ("normalize", {"x": [3, -4], "p": inf}, [0.75, -1]),
        ("normalize", {"x": [3, -4], "p": 1, "eps": 10}, [0.3, -0.4]),
        ("cosine_similarity", {"x": [[1, 0], [0, 0]], "other": [2]}, [1 / ROOT, 0]),
        ("pairwise_distance", {"x": [2, 3], "other": [0, 0], "eps": 1, "keepdim": True}, [5]),
        ("pairwise_distance", {"x": [2, 3, 1], "other": [2, 0, 0], "p": 0, "eps": 0}, 2),
        ("pairwise_distance", {"x": [2, -3], "other": [0, 0], "p": -inf, "eps": 0}, 2),
    ],
)
def test_right_values(call, op, args, right):
    result = Expectation(call(op, "float64", **args), {}).outputs[0]
    assert result.shape == np.shape(right)
    np.testing.assert_allclose(result.value, right, atol=1e-12)


def test_running_statistics_follow_the_mean_over_the_instances(call):
    case = call("instance_norm", x=[[[0, 2]], [[3, 7]]], running_mean=[1], running_var=[1], momentum=0.5)
    assert [output.value.item() for output in Expectation(case, {}).outputs[1:]] == [2, 3]


def test_a_clamp_on_each_norm_is_not_one_on_their_product(call):
    case = call("cosine_similarity", x=[1], other=[8], eps=2)
    results = [Expectation(case, {"clamps_product": joint}).outputs[0].value for joint in (False, True)]
    assert results == [0.5, 1]


def test_the_zero_vector_has_a_gradient_where_eps_is_the_divisor(call):
    gradient = Expectation(call("normalize", upstream=(1,), x=[0, 0], eps=0.5), {}).gradients["x"]
    assert admits(gradient, 2) and not admits(gradient, 2.001)


def test_the_exponent_of_a_root_is_rounded_too(call):
    case = call("pairwise_distance", "float64", x=[1e90], other=[0], p=3, eps=0)
    assert admits(Expectation(case, {}).outputs[0], 1e90)


@pytest.mark.parametrize(
    ("op", "x", "wrong"),
    [
        ("softmax", [100, 1], [1, np.exp(-64)]),
        ("log_softmax", [100, 1], [0, -64]),
        ("log_softmax", [-4, -1], [-3.0485907, -0.048590742]),
    ],
)
def test_clipped_logits_and_a_coarse_logarithm_are_wrong(call, op, x, wrong):
    assert not admits(Expectation(call(op, x=x, dim=0), {}).outputs[0], wrong)


def test_a_cosine_is_not_judged_at_infinity_nor_its_gradient_at_the_clamp(call):
    infinite = call("cosine_similarity", x=[inf], other=[1])
    assert np.isinf(Expectation(infinite, {"clamps_product": True}).outputs[0].radius)
    clamped = Expectation(call("cosine_similarity", upstream=(1,), x=[1], other=[3], eps=2), {})
    assert [np.isinf(clamped.gradients[name].radius).item() for name in ("x", "other")] == [True, False]


def test_the_gradient_of_a_norm_may_underflow_on_its_way(call):
    case = call("normalize", "float64", upstream=(1,), x=[1e300], p=0.5)
    assert admits(Expectation(case, {}).gradients["x"], 1e-300)


def two_pass(row):
    return np.square(row - row.mean()).mean()


def welford(row):
    mean = squares = np.float32(0)
    for count, value in enumerate(row, 1):
        step = value - mean
        mean += step / count
        squares += step * (value - mean)
    return squares / len(row)


def one_pass(row):
    return abs(np.square(row).mean() - np.square(row.mean()))


@pytest.mark.parametrize(("variance", "right"), [(two_pass, True), (welford, True), (one_pass, False)])
@pytest.mark.parametrize(
    ("op", "args"), [("group_norm", {}), ("instance_norm", {}), ("batch_norm", {"training": True})]
)
def test_a_variance_must_not_cancel(call, op, args, variance, right):
    x = (3000 + 0.1 * np.random.default_rng(0).standard_normal((1, 1, 4, 4))).astype("float32")
    result = (x - x.mean()) / np.sqrt(variance(x.reshape(-1)) + 1e-5)
    assert admits(Expectation(call(op, x=x, **args), {}).outputs[0], result) == right
