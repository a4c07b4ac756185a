"""The JAX adapter, eager and under jit, on the real framework. Its values are tested with the catalogue."""

import itertools
from contextlib import closing
from dataclasses import replace
from importlib import import_module

import jax
import numpy as np
import pytest

from fuzzops.adapters.jax import ADAPTER
from fuzzops.adapters.subnormals import FLUSHING
from fuzzops.adapters.template import function
from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.compile_options import CompileOptions, Dimension
from fuzzops.core.tensor import Tensor
from fuzzops.execute.executor import Executor
from fuzzops.generate.cases import Generator
from fuzzops.reference.expectation import Expectation

from ..strategies.known_exceptions import BUGS

NAMES = {name: value for runner in ADAPTER.runners for name, value in vars(import_module(runner)).items()}
NAMES |= {"jax": jax, "jnp": jax.numpy, "lax": jax.lax, "np": np, "next_key": lambda: jax.random.key(0)}
JIT = ADAPTER.in_mode("jit")
# Tracing cannot tell the shapes of their results.
SHAPED_BY_VALUES = {"argwhere", "bincount", "masked_select", "unique"}
UPSTREAM = (1.0, -2.0, 0.5)

# Eager lowers each primitive alone, so only jit sees the two together.
WRONG_LOWERING = """
from jax import lax
from jax._src.interpreters import mlir

right = mlir._lowerings[lax.neg_p].rule

def negate(context, x, **options):
    return [x] if getattr(x.owner, "name", "") == "stablehlo.abs" else right(context, x, **options)

mlir.register_lowering(lax.neg_p, negate, cacheable=False)
"""


@pytest.fixture(scope="module")
def examine(live_target):
    with closing(Executor([live_target("jax"), live_target("jax/jit")], CHECKS)) as executor:

        def results(name, *cases):
            found = {
                result.case: result for result in executor.examine_all({live_target(name).target: cases})
            }
            return [found[case] for case in cases]

        yield results


def traced(case):
    """The shapes and dtypes of the results, which need no compilation. None if the call is refused."""
    tensors = {
        name: jax.ShapeDtypeStruct(tensor.shape, tensor.dtype) for name, tensor in case.tensors.items()
    }
    spelling = ADAPTER.spelling(case.op, "composition")
    with jax.enable_x64(True):
        try:
            call = function(spelling, NAMES, case.args)
            return jax.tree.leaves(jax.eval_shape(lambda held: call(**case.bound(held)), tensors))
        except Exception as error:
            if not ADAPTER.refusal(case, f"{type(error).__name__}: {error}"):
                raise
    return None


def compared(cases):
    """For each case that jit takes, what JAX says of its results and what the reference does."""
    for case in cases:
        is_known = any(bug.covers(case) for bug in BUGS["jax"])
        expected = (
            not (is_known or JIT.gap(case)) and Expectation(case, ADAPTER.reference_kwargs(case)).outputs
        )
        if expected and (results := traced(case)) is not None:
            found = [(result.shape, result.dtype.name, result.weak_type) for result in results]
            yield found, [(ball.shape, ball.dtype, False) for ball in expected]


def test_every_spelling_gives_the_shapes_and_dtypes_of_its_reference(seed):
    """In any dtype, for which running it would take too long."""
    rng, unchecked, wrong = np.random.default_rng(seed), set(), {}
    for name in ADAPTER.spellings:
        generator = Generator(catalogue.ops()[name], dtypes.ALL, rng, 0)
        cases = (case for _ in range(100) for case in generator.cases(1, fills=1))
        if not (pair := next(compared(cases), None)):
            unchecked.add(name)
        elif pair[0] != pair[1]:
            wrong[name] = pair
    assert (wrong, unchecked) == ({}, SHAPED_BY_VALUES)


def test_the_conventions_follow_the_promotion_of_jax():
    for first, second in itertools.combinations(dtypes.ALL, 2):
        x, other = (Tensor(name, dtypes.convert([1], name)) for name in (first, second))
        with jax.enable_x64(True):
            joined = jax.numpy.promote_types(first, second).name
        if joined != "float64" or "float64" in (first, second):
            assert ADAPTER.reference_kwargs(Case.of("mul", {"x": x, "other": other})) == {"common": joined}


@pytest.mark.parametrize("target", ["jax", "jax/jit"])
def test_results_and_gradients_are_right(examine, call, target):
    image, kernel = np.arange(8.0).reshape(1, 2, 4), np.arange(12.0).reshape(2, 2, 3)
    strided = call("mul", of="bfloat16", x=[[1, 2], [3, 4]], other=[5, 6], upstream=UPSTREAM)
    results = examine(
        target,
        call("conv_transpose1d", x=image, weight=kernel, stride=(2,), output_padding=(1,), upstream=UPSTREAM),
        call("exp", of="complex128", x=[1 + 2j, -1j], upstream=UPSTREAM),
        strided.changed({"x": replace(strided.args["x"], strides=(1, 3), offset=2)}),
    )
    assert [(result.verdict.status, bool(result.outcome.gradients)) for result in results] == [
        ("passed", True)
    ] * 3


def test_one_export_takes_a_series_of_shapes_and_keeps_its_weight(examine, call):
    case = call("matmul", x=[[1, 2, 3], [4, 5, 6]], other=[1, 0, 2], upstream=UPSTREAM)
    case = case.changed({"other": replace(case.args["other"], requires_grad=False)})
    case = replace(
        case, compile_options=CompileOptions(stored=("other",), dynamic=(Dimension((("x", 0),), 2),))
    )
    results = examine("jax/jit", *(case.with_lengths([length]) for length in (5, 1)))
    assert [result.verdict.status for result in results] == ["passed"] * 2
    assert [result.outcome.gradients["x"].shape for result in results] == [(5, 3), (1, 3)]
    assert "at least 1" in ADAPTER.in_mode("jit").program_gap(case.with_lengths([0]))


def test_a_program_that_needs_one_length_is_unsupported(examine, call):
    case = call("add", x=[1, 2, 3, 4], other=[5, 6, 7, 8])
    (result,) = examine(
        "jax/jit", replace(case, compile_options=CompileOptions(dynamic=(Dimension((("x", 0),), 4),)))
    )
    assert result.verdict.status == "unsupported"
    assert "symbolic" in result.verdict.reason


def test_only_subnormals_that_xla_flushes_may_be_read_as_zero(call):
    assert ADAPTER.leniency(FLUSHING, call("sign", x=[1e-40]), "cpu")
    assert not ADAPTER.leniency(FLUSHING, call("sign", of="float16", x=[1e-7]), "cpu")


@pytest.mark.slow
def test_a_wrong_lowering_is_found_and_shrunk_to_its_two_nodes(project):
    project.write("plant.py", WRONG_LOWERING)
    options = "--op abs --op neg --dtype float32 --check forward --nodes 3-6 --import plant.py"
    finding = project.fuzz(f"--target jax/jit {options}", cases=48)["findings"][0]
    assert (finding["target"], finding["op"], finding["nodes"]) == ("jax/jit", "abs+neg", 2)
    assert project.reproduce(finding).returncode == 1
