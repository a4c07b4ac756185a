"""What holds for every op. The right values of single ops are in `ops/`, by family."""

import math
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import MAX_ELEMENTS, Tensor, members
from fuzzops.core.features import features
from fuzzops.core.op import REQUIRED
from fuzzops.execute import environments
from fuzzops.execute.executor import Executor
from fuzzops.generate.cases import Generator
from fuzzops.generate.probing import with_probes
from fuzzops.reference.expectation import Expectation, is_valid, is_well_typed

UNUSUAL = {"an empty tensor", "a 0-d tensor", "rank 7+", "NaN", "huge values", "tiny values", "256+ elements"}


@pytest.fixture(scope="module", params=catalogue.ops())
def op(request):
    return catalogue.ops()[request.param]


def drawn(op, allowed, structures):
    return Generator(op, allowed, np.random.default_rng(0), 0.7).cases(structures, fills=2)


@pytest.fixture(scope="module")
def cases(op):
    return drawn(op, dtypes.ALL, 90)


@pytest.fixture(scope="module")
def plain_cases(op):
    """In float64, or in the op's widest dtype if it takes no floats."""
    dtype = next(name for name in ("float64", "complex128", "int64", *op.dtypes) if name in op.dtypes)
    return [case for case in drawn(op, [dtype], 45) if not features(case) & UNUSUAL]


@pytest.fixture(scope="module")
def executor(live_target):
    names = ["numpy", "torch", "paddle", *["oneflow"] * bool(environments.interpreter("oneflow", ""))]
    with closing(Executor([live_target(name) for name in names], CHECKS)) as executor:
        yield executor


def test_every_case_is_valid(cases):
    assert all(is_well_typed(case) and is_valid(case) for case in cases[::2])


def extremes(value):
    if isinstance(value, Tensor):
        flat = value.values.reshape(-1)
        shaped = [
            Tensor(value.dtype, values) for values in (flat[:1].reshape(()), flat[:0], flat[:0].reshape(0, 0))
        ]
        return shaped + [Tensor(name, dtypes.convert(value.values, name)) for name in ("bool", "complex64")]
    return [(), value * 2] if isinstance(value, tuple) else [2**63 - 1, -(2**63), 0, np.nan, np.inf, -1.5]


def test_the_reference_answers_or_rejects_any_argument(op, cases):
    """Shrinking and damaged corpora bring such calls. Any error but `Invalid` fails this test."""
    case = min(
        (case for case in cases if all(t.size for t in case.tensors.values())), key=lambda c: c.elements
    )
    given = case.args | members(case.args)
    changed = [case.changed({name: other}) for name, value in given.items() for other in extremes(value)]
    for candidate in filter(is_well_typed, changed):
        if is_valid(candidate):
            assert all(
                math.prod(result.shape) <= MAX_ELEMENTS for result in Expectation(candidate, {}).outputs or ()
            )


def test_the_strategy_reaches_its_boundaries(op, cases):
    """Every optional argument at its default and off it; and for data, views and extreme values."""
    for name, parameter in op.parameters.items():
        if parameter.default is not REQUIRED:
            assert any(case.args[name] != parameter.default for case in cases), name
    data = [v for case in cases for v in members(case.args).values() if isinstance(v, Tensor)]
    if data:
        reached = frozenset().union(*map(features, cases))
        assert {"a strided view", "8+ elements"} <= reached
        assert op.dtypes == ("bool",) or reached & {"large values", "NaN"}
        assert min(tensor.size for tensor in data) <= 4


def test_the_reference_agrees_with_the_frameworks(op, plain_cases, executor):
    """A wrong reference gives a mismatch on all of them. An exception says nothing about it."""
    batches = {t: [case for case in plain_cases if not a.gap(case)] for t, a in executor.adapters.items()}
    results = executor.examine_all(batches, timeout_scale=1.5)
    shares = []
    for target in batches:
        own = [result for result in results if result.target == target]
        passed = sum(result.verdict.status == "passed" for result in own)
        failed = sum(
            bool(result.verdict.failure and not (result.failure.inexact or result.outcome.fault))
            for result in own
        )
        shares.append(passed / (passed + failed) if passed >= 3 else 0)
    # Every framework that has lstsq is at times wrong with its default driver: see the corpus.
    assert max(shares) >= (0.7 if op.name == "lstsq" else 0.9)


def test_broken_calls_are_invalid_and_variants_run(op, plain_cases, executor):
    """On torch, whose spellings of the variants are mostly derived from the plain ones."""
    target, adapter = next((t, a) for t, a in executor.adapters.items() if a.name == "torch")
    probed = with_probes(plain_cases[:20], ("variants", "invalid"), [adapter], np.random.default_rng(0))
    assert not any(is_valid(replace(case, probe="")) for case in probed if case.probe.startswith("invalid"))
    results = executor.examine_all(
        {target: [case for case in probed if not adapter.gap(case)]}, timeout_scale=1.5
    )
    # Some of torch's variants write out of bounds, which must not reach the next op.
    executor.workers[target].close()
    faults = [result.outcome.fault.text for result in results if result.outcome.fault]
    assert [text for text in faults if text.startswith(("NameError", "AttributeError"))] == []


def adjoint(values):
    return values.conj().swapaxes(-1, -2)


def loss(case):
    seeded = [
        (place, result) for place, result in enumerate(Expectation(case, {}).outputs) if place in case.seeded
    ]
    return sum(
        (result.value * case.upstream_tensor(result.shape, result.dtype, place).values.conj()).real.sum()
        for place, result in seeded
    )


def test_gradients_agree_with_finite_differences(op, plain_cases):
    rng, agreed, differed = np.random.default_rng(0), 0, 0

    def moved(case, name, step):
        tensor = case.tensors[name]
        return case.changed({name: replace(tensor, values=np.asarray(tensor.values + step), strides=None)})

    def noise(tensor):
        values = dtypes.convert(rng.standard_normal((*tensor.shape, 2)) @ [1, 1j], tensor.dtype)
        symmetric = tensor.ndim > 1 and np.array_equal(tensor.values, adjoint(tensor.values))
        return values + adjoint(values) if symmetric else values

    for case in [case for case in plain_cases if case.upstream and "large values" not in features(case)][:12]:
        if any(
            tensor.requires_grad and tensor.dtype not in ("float64", "complex128")
            for tensor in case.tensors.values()
        ):
            continue
        # With these an embedding's gradient is, by definition, not its derivative.
        if case.args.get("padding_idx") is not None or case.args.get("scale_grad_by_freq"):
            continue
        # Steps as fine as the test's own look like a slope.
        if case.args.get("decimals", 0) > 4:
            continue
        # Drawn values often lie on a kink.
        for name, tensor in case.tensors.items():
            case = moved(case, name, 1e-2 * noise(tensor)) if tensor.requires_grad else case
        for name, gradient in Expectation(case, {}).gradients.items() if is_valid(case) else ():
            step = 1e-7 * noise(case.tensors[name])
            up, down = moved(case, name, step), moved(case, name, -step)
            if not (np.all(gradient.radius < 1e-6) and is_valid(up) and is_valid(down)):
                continue
            above, here, below = loss(up), loss(case), loss(down)
            noise_floor = 1e-12 * (1 + abs(here))
            # Otherwise the step has crossed a jump or a kink.
            if abs(above + below - 2 * here) <= 1e-3 * abs(above - below) + noise_floor:
                slope = (gradient.value.conj() * step).real.sum()
                close = slope == pytest.approx((above - below) / 2, 1e-3, float(noise_floor))
                agreed, differed = agreed + close, differed + (not close)
    if not agreed + differed:
        pytest.skip("no drawn case has a gradient that can be judged")
    assert differed == 0
