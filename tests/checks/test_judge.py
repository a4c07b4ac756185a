"""Other correct algorithms pass, and the usual mistakes fail."""

import numpy as np
import pytest

from fuzzops.adapters import registry
from fuzzops.checks.judge import judge
from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue, dtypes
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.generate.cases import Generator
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation

nan, inf = np.nan, np.inf


def verdict(case, result, dtype=None, framework="torch", **gradients):
    dtype = dtype or case.tensors["x"].dtype
    returned = {name: Tensor(dtype, dtypes.convert(values, dtype)) for name, values in gradients.items()}
    adapter = registry.adapter(framework)
    outcome = Outcome((Tensor(dtype, dtypes.convert(result, dtype)),), returned)
    return judge(case, outcome, Expectation(case, adapter.reference_kwargs(case)), adapter, CHECKS)


def online_softmax(row):
    largest, total = row[0], row.dtype.type(1)
    for value in row[1:]:
        new = np.maximum(largest, value)
        total, largest = total * np.exp(largest - new) + np.exp(value - new), new
    return np.exp(row - largest) * (1 / total)


def welford_norm(row):
    mean = squares = row.dtype.type(0)
    for count, value in enumerate(row, 1):
        delta = value - mean
        mean += delta / count
        squares += delta * (value - mean)
    scale = 1 / np.sqrt(squares / len(row) + 1e-5)
    return row * scale - mean * scale


@pytest.mark.parametrize("dtype", dtypes.FLOATS)
@pytest.mark.parametrize(
    ("op", "kernel"),
    [
        ("sum", lambda row: row[::-1].cumsum()[-1]),
        ("mean", lambda row: (row / len(row)).cumsum()[-1]),
        ("prod", lambda row: np.sort(row).prod()),
        ("softmax", online_softmax),
        ("log_softmax", lambda row: row - (row.max() + np.log(np.exp(row - row.max()).sum()))),
        ("layer_norm", welford_norm),
    ],
)
def test_another_correct_algorithm_passes(call, op, kernel, dtype):
    statuses = []
    for drawn in Generator(catalogue.ops()["abs"], [dtype], np.random.default_rng(0), 0).cases(40):
        row = drawn.tensors["x"].values.reshape(-1)[:600].astype(dtypes.accumulator(dtype))
        if row.size and np.isfinite(row).all():
            args = {"dim": 0} if "softmax" in op else {"normalized_shape": row.shape} if "norm" in op else {}
            with np.errstate(all="ignore"):
                statuses.append(verdict(call(op, dtype, x=row, **args), kernel(row)).status)
    assert "failed" not in statuses
    assert statuses.count("passed") > 0.7 * len(statuses)


def test_a_dropped_term_shows_at_any_length(call):
    case = call("sum", x=np.ones(100_000))
    assert [verdict(case, total).status for total in (100_000, 99_999)] == ["passed", "failed"]


def test_a_narrow_accumulator_fails(call):
    assert verdict(call("sum", "float16", x=np.ones(4096)), 2048).status == "failed"


def test_a_one_pass_variance_fails(call):
    row = (3000 + 0.1 * np.random.default_rng(0).standard_normal(16)).astype("float32")
    result = (row - row.mean()) / np.sqrt(abs((row * row).mean() - row.mean() ** 2) + 1e-5)
    assert verdict(call("layer_norm", x=row, normalized_shape=(16,)), result).status == "failed"


def test_twenty_units_in_the_last_place_are_inexact(call):
    case = call("exp", x=[1.5])
    assert verdict(case, [np.exp(1.5) * (1 + 2 * 2**-23)]).status == "passed"
    assert verdict(case, [np.exp(1.5) * (1 + 20 * 2**-23)]).failure.inexact
    assert not verdict(case, [np.exp(1.5) * 1.01]).failure.inexact


@pytest.mark.parametrize(
    ("op", "args", "result", "status"),
    [
        ("mul", {"x": [1e30], "other": [1e30]}, [inf], "passed"),
        ("mul", {"x": [1e19], "other": [1e19]}, [inf], "failed"),
        ("sum", {"x": [3e38, 3e38, -3e38]}, inf, "inconclusive"),
        ("sum", {"x": [3e38, 3e38, -3e38]}, 3e38, "passed"),
        ("sum", {"x": [inf, -inf]}, 0, "failed"),
        ("mean", {"x": [6e4, 6e4], "of": "float16"}, inf, "failed"),
        ("log_softmax", {"x": [0, -inf], "dim": 0}, [0, -64], "failed"),
        ("relu", {"x": [nan]}, [0], "failed"),
        ("div", {"x": [1], "other": [0.1], "rounding_mode": "floor"}, [9], "passed"),
        ("div", {"x": [1], "other": [0.1], "rounding_mode": "floor"}, [10], "passed"),
        ("div", {"x": [6], "other": [3], "rounding_mode": "floor"}, [1], "failed"),
        ("flip", {"x": [1, 2], "dims": (0,)}, [2, 1 + 2**-23], "failed"),
    ],
)
def test_verdicts_at_the_edges(call, op, args, result, status):
    assert verdict(call(op, **args), result).status == status


def test_an_undefined_cast_is_judged_only_at_its_other_elements(call):
    case = call("cast", x=[nan, 2.5], dtype="int32")
    assert [verdict(case, result, "int32").status for result in ([-5, 2], [0, 3])] == [
        "inconclusive",
        "failed",
    ]


def test_shape_then_dtype(call):
    case = call("abs", x=[1, 2])
    assert verdict(case, [[1, 2]], "float64").failure.symptom == "gives a result of the wrong shape"
    assert verdict(case, [1, 2], "float64").failure.symptom == "gives a result of the wrong dtype"


def test_ties_follow_the_framework_s_documentation(call):
    case = call("argmax", x=[5, 1, 5])
    assert verdict(case, 2, "int64", "torch").status == "failed"
    conventions = registry.adapter("paddle").on("cuda").reference_kwargs(case)
    found = [Outcome((Tensor("int64", np.array(index)),)) for index in (2, 1)]
    verdicts = [
        judge(case, one, Expectation(case, conventions), registry.adapter("paddle"), CHECKS) for one in found
    ]
    assert [judged.status for judged in verdicts] == ["passed", "failed"]


@pytest.mark.parametrize(
    ("op", "args", "result", "gradients", "status"),
    [
        ("abs", {"x": [0]}, [0], {"x": [-2]}, "passed"),
        ("relu", {"x": [0]}, [0], {"x": [2]}, "passed"),
        ("relu", {"x": [0]}, [0], {"x": [-1]}, "failed"),
        ("amax", {"x": [3, 3, 1]}, 3, {"x": [0, 2, 0]}, "passed"),
        ("amax", {"x": [3, 3, 1]}, 3, {"x": [2, 2, 0]}, "failed"),
        ("amax", {"x": [3, 3, 1]}, 3, {"x": [0, 0, 0]}, "failed"),
        ("maximum", {"x": [1], "other": [1]}, [1], {"x": [2], "other": [0]}, "passed"),
        ("maximum", {"x": [1], "other": [1]}, [1], {"x": [2], "other": [2]}, "failed"),
        ("sqrt", {"x": [0]}, [0], {"x": [0]}, "inconclusive"),
    ],
)
def test_any_valid_subgradient_passes(call, op, args, result, gradients, status):
    assert verdict(call(op, upstream=(2,), **args), result, **gradients).status == status


def test_a_gradient_whose_terms_can_overflow_is_inconclusive(call):
    scaled = call("add", x=[1, 1], other=[1], alpha=3e38, upstream=(2, -3))
    assert verdict(scaled, [3e38, 3e38], other=[nan]).status == "inconclusive"
    weight = np.reshape([-2e38, -2e38, 2e38], (1, 1, 3, 1))
    conv = call("conv2d", x=np.zeros((1, 1, 5, 1)), weight=weight, upstream=(1,))
    gradient = np.reshape([-2e38, -inf, -inf, 0, 2e38], (1, 1, 5, 1))
    assert verdict(conv, np.zeros((1, 1, 3, 1)), x=gradient).status == "inconclusive"


def test_an_empty_sum_may_be_scaled_afterwards(call):
    for op, args in (("add", {"other": [1], "alpha": nan}), ("div", {"other": [0]})):
        case = call(op, x=np.zeros(0), upstream=(1,), **args)
        assert [verdict(case, [], other=[value]).status for value in (0, nan)] == ["passed", "inconclusive"]


@pytest.mark.parametrize(("kept", "status"), [(-inf, "passed"), (2, "failed")])
def test_a_masked_extreme_may_share_its_gradient_only_with_an_equal_identity(call, kept, status):
    case = call("masked_amax", x=[kept, 1], mask=[True, False], upstream=(1,))
    assert verdict(case, kept, x=[0.5, 0]).status == status


@pytest.mark.parametrize(("framework", "gradient"), [("torch", [0, -1]), ("jax", [0, 0])])
def test_jax_takes_no_gradient_through_what_log_softmax_leaves_out(call, framework, gradient):
    case = call("masked_log_softmax", x=[1, 1], mask=[False, True], dim=0, upstream=(1,))
    assert verdict(case, [-inf, 0], framework=framework, x=gradient).status != "failed"
    assert verdict(case, [-inf, 0], framework=framework, x=[0, -1 - gradient[1]]).status == "failed"


def test_a_disputed_mvlgamma_is_more_precise_than_scipy_near_its_zero(call):
    case, right = call("mvlgamma", "float64", x=[0.9904623878763278], p=1), 0.00558042558663058934
    assert [verdict(case, [right + off]).status for off in (0, 1e-15)] == ["passed", "failed"]


@pytest.mark.parametrize(("upstream", "status"), [(1e-45, "passed"), (1e-30, "failed")])
def test_the_factors_of_elu_s_slope_may_underflow_in_any_order(call, upstream, status):
    scales = {"alpha": 1.0, "scale": 0.1, "input_scale": 0.1, "is_result": True}
    case = call("elu_backward", grad_output=[upstream], self_or_result=[-1e20], **scales)
    assert verdict(case, [0], "float32").status == status


@pytest.mark.parametrize(("edge", "fails"), [(3.4e38, False), (2, True)])
def test_the_gradient_of_a_mean_of_messages_may_overflow_before_it_is_divided(call, edge, fails):
    ends = {"src_index": [0, 1], "dst_index": [0, 0], "message_op": "mul", "reduce_op": "mean"}
    case = call("send_ue_recv", x=[[0], [0]], edges=[[edge], [1]], upstream=(1.5,), **ends)
    seen = verdict(case, [[0], [0]], framework="paddle", x=[[inf], [0.75]], edges=[[0], [0]])
    assert bool(seen.failure) == fails


def test_a_divisor_may_scale_a_stored_mean(call):
    pooled = {"op": "avg_pool2d", "of": "float16", "kernel_size": (2, 2), "divisor_override": 1}
    assert verdict(call(x=[[[[6e-8, 6e-8], [0, 0]]]], **pooled), [[[[0]]]]).status == "passed"
    assert verdict(call(x=[[[[1, 1], [0, 0]]]], **pooled), [[[[1]]]]).status == "failed"


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        (
            Fault("exception", "forward", "NotImplementedError: \"abs\" not implemented for 'Float'"),
            "failed",
        ),
        (Fault("death", "forward", "SIGABRT", "what():  std::bad_alloc"), "failed"),
        (
            Fault(
                "exception", "forward", "can't allocate memory: you tried to allocate 18446744073709551 bytes"
            ),
            "failed",
        ),
        (Fault("exception", "forward", "MemoryError: Unable to allocate 8.00 EiB for an array"), "failed"),
        (
            Fault("exception", "forward", "MemoryError: Unable to allocate 8.00 MiB for an array"),
            "inconclusive",
        ),
        (Fault("exception", "forward", "RuntimeError: CUDA out of memory"), "inconclusive"),
        (Fault("exception", "forward", "RuntimeError: no"), "failed"),
        (Fault("death", "inputs", "SIGSEGV"), "unsupported"),
        (Fault("death", "forward", "SIGSEGV"), "failed"),
    ],
)
def test_faults(call, fault, status):
    case = call("abs", x=[1])
    assert (
        judge(case, Outcome(fault=fault), Expectation(case, {}), registry.adapter("torch"), CHECKS).status
        == status
    )


@pytest.mark.parametrize(
    ("error", "status"),
    [
        ("NotImplementedError: not implemented for 'Half'", "unsupported"),
        ("NotImplementedError: not implemented for 'Long'", "failed"),
        ("ValueError: cosine expects float32 or float64 dtypes, got: torch.float16", "unsupported"),
        ("ValueError: cosine expects float32 or float64 dtypes, got: torch.int64", "failed"),
    ],
)
def test_a_kernel_may_be_missing_only_for_a_dtype_of_the_call(call, error, status):
    case, torch = call("abs", of="float16", x=[1]), registry.adapter("torch")
    outcome = Outcome(fault=Fault("exception", "forward", error))
    assert judge(case, outcome, Expectation(case, {}), torch, CHECKS).status == status


def test_a_large_case_may_abort_for_lack_of_memory(call):
    case = call("abs", x=np.ones(5000))
    outcome = Outcome(fault=Fault("death", "forward", "SIGABRT", "what():  std::bad_alloc"))
    verdict = judge(case, outcome, Expectation(case, {}), registry.adapter("torch"), CHECKS)
    assert verdict.status == "inconclusive"


@pytest.mark.parametrize(
    ("framework", "answer", "status"),
    [
        ("jax", [1, 1, -1], "passed"),
        ("jax", [0, 0, -1], "passed"),
        ("jax", [0, 1, -1], "inconclusive"),
        ("jax", [-1, 1, -1], "failed"),
        ("jax", [0, 0, 0], "failed"),
        ("torch", [0, 0, -1], "failed"),
    ],
)
def test_a_target_that_flushes_may_answer_for_either_input(call, framework, answer, status):
    case, outcome = (
        call("sign", x=[1e-40, 1e-40, -2]),
        Outcome((Tensor("float32", np.array(answer, "float32")),)),
    )
    adapter = registry.adapter(framework)
    assert not adapter.gap(case)
    assert judge(case, outcome, Expectation(case, {}), adapter, CHECKS).status == status


def test_a_wrong_gradient_is_named_where_flushing_explains_the_result(call):
    case, jax = call("sign", x=[1e-40, -2], upstream=(1.0,)), registry.adapter("jax")
    result, slopes = (Tensor("float32", np.array(values, "float32")) for values in ([0, -1], [0, 5]))
    verdict = judge(case, Outcome((result,), {"x": slopes}), Expectation(case, {}), jax, CHECKS)
    assert verdict.failure.symptom == "gives a wrong gradient"


@pytest.mark.parametrize(("error", "status"), [("SystemError", "failed"), ("ValueError", "unsupported")])
def test_no_refusal_excuses_an_internal_error(call, error, status):
    case, paddle = call("abs", x=np.ones((1,) * 9)), registry.adapter("paddle")
    outcome = Outcome(
        fault=Fault("exception", "forward", f"{error}: it only supports access to dimension 0 to 9")
    )
    assert judge(case, outcome, Expectation(case, {}), paddle, CHECKS).status == status


def test_a_cast_rounds_what_lies_at_the_edge_of_a_ball():
    edge = np.exp(-64)
    stored = Ball(np.zeros(1), "float64", np.full(1, edge)).rounded_to("float32")
    assert edge < float(np.float32(edge)) <= stored.error[0] < edge * (1 + 1e-6)


@pytest.mark.parametrize(("x", "is_failure"), [(0, False), (2, True)])
def test_a_transform_may_raise_only_where_there_is_no_derivative(call, x, is_failure):
    case = call("slogdet", x=[[x]], upstream=(1.0,), probe="second-derivative")
    expected = Expectation(case, {})
    outputs = tuple(Tensor("float32", ball.value.astype("float32")) for ball in expected.outputs)
    gradients = {"x": Tensor("float32", np.full((1, 1), 0.5, "float32"))}
    outcome = Outcome(outputs, gradients, fault=Fault("exception", "probe", "LinAlgError: it is singular"))
    assert bool(judge(case, outcome, expected, registry.adapter("torch"), CHECKS).failure) == is_failure


def test_a_cast_rounds_the_other_part_of_a_complex_nan(call):
    case = call("cast", "complex128", x=[complex(np.nan, 0.1)], dtype="complex64")
    outcome = Outcome((Tensor("complex64", np.array([complex(np.nan, 0.1)], "complex64")),))
    assert not judge(case, outcome, Expectation(case, {}), registry.adapter("torch"), CHECKS).failure
