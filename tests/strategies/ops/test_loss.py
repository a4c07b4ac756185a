"""Losses."""

import numpy as np
import pytest

from fuzzops.core.op import Invalid
from fuzzops.reference.expectation import Expectation

inf = np.inf
LN2, LN3 = np.log([2, 3])
QUARTERS = np.log([[0.25, 0.75], [0.5, 0.5]])
PAIR = {"x": [1, -3], "target": [0, 1]}
TRIPLET = {"x": [[0, 0]], "positive": [[3, 4]], "negative": [[3, 3]], "p": 1, "eps": 0}


@pytest.mark.parametrize(
    ("op", "args", "right"),
    [
        ("mse_loss", PAIR | {"reduction": "mean"}, 8.5),
        ("l1_loss", PAIR | {"reduction": "sum"}, 5),
        ("huber_loss", PAIR | {"delta": 2}, [0.5, 6]),
        ("smooth_l1_loss", PAIR | {"beta": 2}, [0.25, 3]),
        ("smooth_l1_loss", PAIR | {"beta": 0}, [1, 4]),
        ("margin_ranking_loss", {"x": [3, 3], "other": [1, 1], "target": [1, -1], "margin": 1}, [0, 3]),
        ("hinge_embedding_loss", {"x": [-2, -2, 5], "target": [1, -1, -1]}, [-2, 3, 0]),
        ("soft_margin_loss", {"x": [0, 1000], "target": [1, -1]}, [LN2, 1000]),
        ("triplet_margin_loss", TRIPLET, [2]),
        ("triplet_margin_loss", TRIPLET | {"swap": True}, [7]),
        ("binary_cross_entropy", {"x": [0.5, 0, 1], "target": [1, 1, 1], "weight": [2]}, [2 * LN2, 200, 0]),
        (
            "binary_cross_entropy_with_logits",
            {"x": [0, 0, -1000], "target": [1, 0, 1], "pos_weight": [3]},
            [3 * LN2, LN2, 3000],
        ),
        ("kl_div", {"x": [[-LN2, -LN2]], "target": [[1, 0]], "reduction": "batchmean"}, LN2),
        ("kl_div", {"x": [-2 * LN2], "target": [-LN2], "log_target": True}, [LN2 / 2]),
        ("nll_loss", {"x": [[1, 2], [3, 4]], "target": [0, 1], "weight": [1, 3], "reduction": "mean"}, -3.25),
        ("nll_loss", {"x": [[[1, 2], [3, inf]]], "target": [[1, 5]], "ignore_index": 5}, [[-3, 0]]),
        ("cross_entropy", {"x": [[80, 0]], "target": [1], "reduction": "mean"}, 80),
        ("cross_entropy", {"x": [[0, -inf]], "target": [0]}, [0]),
        ("cross_entropy", {"x": QUARTERS, "target": [0, -100], "reduction": "mean"}, 2 * LN2),
        ("cross_entropy", {"x": QUARTERS, "target": [0, -100], "label_smoothing": 1}, [2 * LN2 - LN3 / 2, 0]),
        (
            "cross_entropy",
            {"x": QUARTERS, "probabilities": [[1, 0], [0.5, 0.5]], "weight": [1, 3], "reduction": "mean"},
            2 * LN2,
        ),
    ],
)
def test_right_values(call, op, args, right):
    (result,) = Expectation(call(op, "float64", **args), {}).outputs
    assert result.shape == np.shape(right)
    np.testing.assert_allclose(result.value, right, atol=1e-12)
    assert np.all(result.radius < 1e-10)


def test_a_soft_label_may_weigh_its_whole_sample(call):
    case = call("cross_entropy", x=QUARTERS[:1], probabilities=[[0.5, 0.5]], weight=[1, 3])
    (result,) = Expectation(case, {"weighs_samples": True}).outputs
    assert result.value == pytest.approx([4 * LN2 - LN3])


def test_the_gradient_of_a_label_may_be_a_difference_of_logarithms(call):
    case = call("binary_cross_entropy_with_logits", upstream=(1,), x=[1e-4], target=[1], pos_weight=[1])
    gradient = Expectation(case, {}).gradients["target"]
    logit = np.float32(1e-4)
    assert abs(np.logaddexp(0, -logit) - np.logaddexp(0, logit) - gradient.value) <= gradient.radius < 1e-5


def test_a_difference_may_overflow_when_backward_doubles_it(call):
    case = call("mse_loss", upstream=(0.25,), x=[3e38], target=[0])
    assert np.isinf(Expectation(case, {}).gradients["x"].radius).all()


def test_a_gradient_may_overflow_before_it_is_averaged(call):
    args = {"x": [1, 1, 1, -60], "target": [1] * 4, "weight": [60], "pos_weight": [60], "reduction": "mean"}
    case = call("binary_cross_entropy_with_logits", "float16", upstream=(1,), **args)
    assert np.isinf(Expectation(case, {}).gradients["target"].radius).tolist() == [False, False, False, True]


def test_a_divergence_may_not_clamp_its_logarithm(call):
    (result,) = Expectation(call("kl_div", x=[1], target=[1e-30]), {}).outputs
    assert abs(1e-30 * (np.log(1e-20) - 1) - result.value) > result.radius


@pytest.mark.parametrize(("target", "breach"), [([2], "index"), ([-1], "index"), ([0, 0], "shape")])
def test_wrong_classes_must_be_rejected(call, target, breach):
    with pytest.raises(Invalid) as caught:
        Expectation(call("cross_entropy", x=[[1, 2]], target=target), {})
    assert caught.value.breach == breach
