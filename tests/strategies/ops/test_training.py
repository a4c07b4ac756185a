"""Recurrent ops, optimisers, and the losses of sequences, distributions and margins."""

from itertools import groupby, product

import numpy as np
import pytest

from fuzzops.checks.invalid_cases import broken
from fuzzops.reference.expectation import Expectation

LN2, LN3 = np.log([2, 3])
STEP = {"x": [1.0], "grad": [2.0], "lr": 0.5}
FRESH = STEP | {"exp_avg": [0.0], "exp_avg_sq": [0.0], "eps": 0.0}
GRADS = {"grads": ([3.0], [[-4.0]])}
TABLE = {"x": [0, 1, 2], "weight": [[1.0], [2.0], [6.0]], "offsets": [0, 1, 1]}
GATES = {"x": [[1.0]], "hx": [[4.0]]}
ONE_LABEL = {"x": np.zeros((2, 1, 2)), "targets": [[1]], "input_lengths": [2], "target_lengths": [1]}
REPEATED = ONE_LABEL | {"targets": [[1, 1]], "target_lengths": [2]}


@pytest.mark.parametrize(
    ("op", "args", "right"),
    [
        ("sgd", STEP | {"weight_decay": 1.0, "maximize": True}, [1.5]),
        ("sgd", STEP | {"momentum": 0.5, "dampening": 0.5}, [0, 2]),
        ("sgd", STEP | {"momentum": 0.5, "momentum_buffer": [4.0], "nesterov": True}, [-1, 4]),
        ("sgd", STEP | {"grad_scale": 4.0}, [0.75]),
        # A first step moves by the rate, whatever the size of the gradient.
        ("adam", FRESH, [0.5, 0.2, 0.004]),
        ("adam", FRESH | {"found_inf": True}, [1, 0, 0]),
        ("adamw", FRESH | {"weight_decay": 0.5}, [0.25, 0.2, 0.004]),
        ("adam", FRESH | {"max_exp_avg_sq": [0.016]}, [0.75, 0.2, 0.004, 0.016]),
        ("adagrad", STEP | {"state_sum": [12.0], "step": 2, "lr_decay": 1.0, "eps": 0.0}, [0.875, 16]),
        ("rmsprop", STEP | {"square_avg": [0.0], "alpha": 0.75, "eps": 1.0}, [0.5, 1]),
        ("clip_grad_norm", GRADS | {"max_norm": 10.0}, [3, -4, 5]),
        ("clip_grad_value", GRADS | {"clip_value": 3.5}, [3, -3.5]),
        ("amp_foreach_non_finite_check_and_unscale", GRADS | {"inv_scale": 0.5}, [1.5, -2, 0]),
        ("gru_cell", GATES | {"w_ih": [[0], [LN3], [0]], "w_hh": np.zeros((3, 1))}, [3]),
        (
            "lstm_cell",
            GATES | {"cx": [[4.0]], "w_ih": [[0], [LN3], [0], [0]], "w_hh": np.zeros((4, 1))},
            [np.tanh(3) / 2, 3],
        ),
        (
            "rnn_relu",
            {"x": [[[1]], [[2]]], "hx": np.zeros((2, 1, 1)), "params": ([[1]],) * 4, "bidirectional": True},
            [1, 3, 3, 2, 3, 3],
        ),
        ("ctc_loss", ONE_LABEL, [2 * LN2 - LN3]),
        ("ctc_loss", REPEATED, [np.inf]),
        ("ctc_loss", REPEATED | {"zero_infinity": True}, [0]),
        ("poisson_nll_loss", {"x": [LN2], "target": [3]}, [2 - 3 * LN2]),
        ("gaussian_nll_loss", {"x": [3], "target": [1], "var": [0], "eps": 2.0}, [LN2 / 2 + 1]),
        ("cosine_embedding_loss", {"x": [[3, 4]] * 2, "other": [[1, 0]] * 2, "target": [1, -1]}, [0.4, 0.6]),
        ("multi_margin_loss", {"x": [[0.1, 0.2, 0.4, 0.8]], "target": [3]}, [0.325]),
        ("multilabel_margin_loss", {"x": [[0.1, 0.2, 0.4, 0.8]], "target": [[3, 0, -1, 1]]}, [0.85]),
        ("multilabel_soft_margin_loss", {"x": [[0, LN3]], "target": [[1, 0]]}, [1.5 * LN2]),
        ("embedding_bag", TABLE | {"mode": "mean"}, [1, 0, 4]),
        ("embedding_bag", TABLE | {"mode": "max", "padding_idx": -1}, [1, 0, 2]),
    ],
)
def test_right_values(call, op, args, right):
    results = Expectation(call(op, "float64", **args), {}).outputs
    np.testing.assert_allclose(
        np.concatenate([result.value.ravel() for result in results]), right, atol=1e-12
    )
    assert all(np.all(result.radius < 1e-10) for result in results)


def test_ctc_sums_over_every_alignment(call):
    logits, labels = np.random.default_rng(0).standard_normal((5, 3)), [2, 2, 0]
    chances = np.exp(logits) / np.exp(logits).sum(1, keepdims=True)
    total = sum(
        chances[range(5), path].prod()
        for path in product(range(3), repeat=5)
        if [label for label, _ in groupby(path) if label != 1] == labels
    )
    lengths = {"input_lengths": [5], "target_lengths": [3]}
    case = call("ctc_loss", "float64", x=logits[:, None], targets=[labels], blank=1, **lengths)
    assert Expectation(case, {}).outputs[0].value == pytest.approx([-np.log(total)])


def test_a_label_is_broken_far_to_either_side(call):
    case, rng = call("ctc_loss", **ONE_LABEL), np.random.default_rng(0)
    cases = filter(None, (broken(case, rng) for _ in range(600)))
    labels = [case.args["targets"].values.item() for case in cases if case.probe == "invalid index"]
    assert min(labels) < -(10**6) and max(labels) > 10**6


@pytest.mark.parametrize(("op", "gates"), [("lstm", 4), ("gru", 3), ("rnn_tanh", 1), ("rnn_relu", 1)])
def test_the_bound_is_under_one_percent_after_a_dozen_steps(call, op, gates):
    """With the weights that torch starts from."""
    rng, size = np.random.default_rng(0), 8
    params = tuple(rng.uniform(-1, 1, (2, gates * size, size)) / np.sqrt(size))
    states = dict.fromkeys(("hx", "cx") if op == "lstm" else ("hx",), np.zeros((1, 2, size)))
    case = call(op, upstream=(1, -2, 0.5), x=rng.standard_normal((12, 2, size)), params=params, **states)
    expectation = Expectation(case, {})
    for ball in (*expectation.outputs, *expectation.gradients.values()):
        assert ball.radius.max() < 0.01 * np.abs(ball.value).max()
