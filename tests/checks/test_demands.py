"""What is demanded beyond a bound: finite pointwise values, and the strict profile."""

from math import inf, nan

import numpy as np
import pytest

from fuzzops.adapters import registry
from fuzzops.checks import symptoms
from fuzzops.checks.judge import judge
from fuzzops.checks.plain import NAMES
from fuzzops.config import options
from fuzzops.core import catalogue, dtypes
from fuzzops.core.backend import Backend, merged
from fuzzops.core.case import Call, Case, Ref
from fuzzops.core.errors import UsageError
from fuzzops.core.limits import COMPOSED, PROFILES_KEY, STRICT, Limits
from fuzzops.core.outcome import Outcome
from fuzzops.core.target import Target
from fuzzops.core.tensor import Tensor
from fuzzops.generate import range_edges
from fuzzops.reference.expectation import Expectation


def symptom(case, result=None, gradient=None, profiles=()):
    """Of an outcome that has the true values, but for those that are given."""
    expected = Expectation(case, {PROFILES_KEY: profiles} if profiles else {})

    def tensor(ball, given):
        values = ball.value if given is None else np.broadcast_to(given, ball.shape)
        return Tensor(ball.dtype, dtypes.convert(values, ball.dtype))

    gradients = {"x": tensor(expected.gradients["x"], gradient)} if case.upstream else {}
    outcome = Outcome((tensor(expected.outputs[0], result),), gradients)
    failure = judge(case, outcome, expected, registry.adapter("numpy"), NAMES).failure
    return failure and failure.symptom


@pytest.mark.parametrize(
    ("op", "args", "right", "wrong"),
    [
        ("cosh", {"x": [89]}, 2.2448064e38, inf),
        ("i0", {"x": [712], "of": "float64"}, 2.4684110577627523e307, inf),
        ("gelu", {"x": [3e38]}, 3e38, inf),
        ("hardswish", {"x": [3e38]}, 3e38, inf),
        ("softplus", {"x": [100], "threshold": 200}, 100, inf),
        ("sinc", {"x": [3e38]}, 0, nan),
        ("logit", {"x": [2e-38]}, -86.80508, -inf),
        ("pow", {"x": [-inf], "other": 0.5}, inf, nan),
        ("heaviside", {"x": [nan], "other": [1]}, nan, 0),
        ("sign", {"x": [nan]}, nan, 0),
    ],
)
def test_a_pointwise_result_has_no_excuse(call, op, args, right, wrong):
    case = call(op, **args)
    assert (symptom(case, right), symptom(case, wrong)) == (None, "gives a wrong result")


@pytest.mark.parametrize(
    ("op", "args", "upstream", "is_excused"),
    [
        ("atan2", {"x": [1e-30], "other": [1e-30]}, 1, False),
        ("rsqrt", {"x": [1.9e-26]}, 1, False),
        ("asinh", {"x": [1e30]}, 1, False),
        ("reciprocal", {"x": [1e-20]}, 1e-3, True),  # The slope does not fit.
        ("atan2", {"x": [1e-40], "other": [0]}, 1e-3, True),  # Subnormals may be flushed.
    ],
)
def test_a_gradient_that_fits_is_finite_where_its_formula_is_not(call, op, args, upstream, is_excused):
    case = call(op, **args, upstream=(upstream,))
    assert symptom(case, gradient=nan) == (None if is_excused else "gives a wrong gradient")
    assert symptom(case, gradient=0) is None
    assert symptom(case, gradient=nan, profiles=(COMPOSED,)) is None


@pytest.mark.parametrize(
    ("op", "args", "right", "usual"),
    [
        ("tanh", {"x": [-10], "upstream": (1,)}, 8.2446e-9, 0),
        ("tanh", {"x": [-30], "upstream": (1,), "of": "float64"}, 3.5026043e-26, 0),
        ("sigmoid", {"x": [20], "upstream": (2,)}, 4.1223072e-9, 0),
        ("elu", {"x": [-50], "upstream": (1,)}, 1.9287498e-22, 0),
        ("asinh", {"x": [1e30], "upstream": (1,)}, 1e-30, 0),
        ("add", {"x": [-0.0], "other": 0}, 0.0, -0.0),
        ("ceil", {"x": [-0.5]}, -0.0, 0.0),
        ("abs", {"x": [0.0, -0.0]}, 0.0, -0.0),
        ("flip", {"x": [-0.0], "dims": (0,)}, -0.0, 0.0),
        ("vector_norm", {"x": [3e20, 4e20]}, 5e20, inf),
        ("vector_norm", {"x": [3e200, 4e200], "of": "float64"}, 5e200, inf),
        ("sum", {"x": [3e38, 3e38, -3e38]}, 3e38, inf),
        ("normalize", {"x": [3e20, 4e20]}, [0.6, 0.8], 0),
    ],
)
def test_only_the_strict_profile_rejects_the_usual_formula(call, op, args, right, usual):
    case = call(op, **args)
    key = "gradient" if case.upstream else "result"
    assert symptom(case, **{key: usual}) is None
    assert symptom(case, **{key: right}, profiles=(STRICT,)) is None
    assert symptoms.parse(symptom(case, **{key: usual}, profiles=(STRICT,))).is_strict


def test_the_strict_profile_leaves_open_what_is_not_specified(call):
    strict = {"profiles": (STRICT,)}
    assert {symptom(call("relu", x=[-0.0]), zero, **strict) for zero in (0.0, -0.0)} == {None}
    assert {symptom(call("relu", x=[0], upstream=(1,)), gradient=slope, **strict) for slope in (0, 1)} == {
        None
    }
    assert symptom(call("abs", x=[1]), 2, **strict) == "gives a wrong result"


@pytest.mark.parametrize(("first", "is_specified"), [("add", True), ("maximum", False)])
def test_the_sign_of_a_zero_decides_a_later_step(first, is_specified):
    def called(op, result, **args):
        return Call(op, catalogue.ops()[op].completed(args), (result,))

    calls = (
        called("zeros_like", "zero", x=Ref("x")),
        called(first, "y", x=Ref("x"), other=Ref("zero")),
        called("reciprocal", "z", x=Ref("y")),
    )
    graph = Case({"x": Tensor("float32", np.array([-0.0], "float32"))}, calls, outputs=("z",))
    assert symptom(graph, -inf) is None and symptom(graph, inf, profiles=(STRICT,)) is None
    assert bool(symptom(graph, -inf, profiles=(STRICT,))) == is_specified


def test_a_profile_for_every_target_adds_to_a_backends_own():
    vendor = Backend(Target("torch"), limits=Limits(accuracy=("tf32",)))
    backends = options.backends_of({"accuracy": [STRICT], "backends": [vendor]})
    assert merged(backends, Target("torch")).limits.accuracy == (STRICT, "tf32")
    with pytest.raises(UsageError, match="strict"):
        options.backends_of({"accuracy": ["strikt"]})


def test_every_op_with_a_demand_exists():
    grammar = catalogue.grammar()
    assert {*grammar.sums, *grammar.stepwise, *grammar.signed_zeros} <= catalogue.ops().keys()


@pytest.mark.parametrize(
    ("op", "args", "band"),
    [
        ("i0", {"of": "float64"}, (709.8, 714)),
        ("cosh", {}, (88.8, 89.42)),
        ("gelu", {}, (1.8e38, inf)),
        ("rsqrt", {"upstream": (1,)}, (8.1e-27, 2.1e-26)),
    ],
)
@np.errstate(all="ignore")
def test_cases_are_moved_to_where_a_value_only_just_fits(call, op, args, band):
    moved = (
        range_edges.at_the_edge(call(op, x=np.ones(32), **args), np.random.default_rng(0)).args["x"].values
    )
    assert ((band[0] < moved) & (moved < band[1])).sum() >= 3


@pytest.mark.slow
def test_a_strict_finding_ranks_last_and_replays_without_the_profile(project):
    project.kernels("""
        @kernel(like="ceil", dtypes="float32")
        def ceil(x):
            return np.where(x > 1e6, 0, np.ceil(x) + 0).astype(x.dtype)
        """)
    options = "--target mine.py --check forward"
    assert not any(
        "strict" in found["title"] for found in project.fuzz(f"{options} --corpus usual")["findings"]
    )
    last = project.fuzz(f"{options} --accuracy strict")["findings"][-1]
    assert symptoms.STRICTLY in last["title"] and last["severity"] == "inexact"
    assert project.reproduce(last).returncode == 1
    assert project("replay", last["id"], "--strict", "--target", "mine.py").returncode == 0
    assert project("shrink", last["id"], "--target", "mine.py").returncode == 0
