"""Torch references in ball arithmetic, against what torch itself gives for them."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from fuzzops.checks import plain
from fuzzops.core import catalogue, dtypes
from fuzzops.core.target import Target
from fuzzops.core.tensor import Tensor
from fuzzops.execute.executor import Executor
from fuzzops.execute.server_pool import ServerPool
from fuzzops.generate.cases import Generator

REFERENCES = Target(device="", file=str(Path(__file__).with_name("torch_references.py")))


def off_by_a_percent(outcome):
    def scaled(tensor):
        return tensor and Tensor(tensor.dtype, tensor.values * np.float32(1.01))

    gradients = {name: scaled(gradient) for name, gradient in outcome.gradients.items()}
    return replace(outcome, outputs=tuple(map(scaled, outcome.outputs))), replace(
        outcome, gradients=gradients
    )


def judged(live_target, count, seed):
    """The statuses, the steps without a rule, and whether a wrong result and a wrong gradient are noticed."""
    op = catalogue.ops()[live_target.kernel.op]
    generator = Generator(op, dtypes.ALL, np.random.default_rng(seed), 1, live_target.limits)
    with closing(Executor([live_target], plain.NAMES)) as executor, closing(op.reference):
        cases = [case for _ in range(count) for case in generator.cases(1, fills=2)]
        results, noticed = executor.examine_all({live_target.target: cases}), set()
        for result in results:
            floats = {t.dtype for t in (*result.case.tensors.values(), *result.outcome.outputs)}
            for outcome in (
                off_by_a_percent(result.outcome) if floats == {"float32"} and len(noticed) < 2 else ()
            ):
                failure = plain.of_values(outcome, executor.expectation(result), plain.NAMES).failure
                noticed |= {failure.check} if failure else set()
    return results, noticed


@pytest.mark.parametrize("count", [6, pytest.param(100, marks=pytest.mark.slow)])
def test_torch_is_within_each_bound_and_a_percent_more_is_not(count, seed, monkeypatch):
    # Other tests must not meet these ops in the catalogue.
    ops = dict(catalogue.ops())
    monkeypatch.setattr(catalogue, "ops", lambda: ops)
    monkeypatch.setattr(catalogue, "_LOADED", {})
    measured, unnoticed, statuses = {}, {}, []
    with closing(ServerPool()) as servers:
        for live_target in servers.named(REFERENCES):
            name = live_target.kernel.name.removeprefix("own_")
            results, noticed = judged(live_target, count, seed)
            assert [(name, r.failure.symptom) for r in results if r.verdict.failure] == []
            statuses += (result.verdict.status for result in results)
            steps = {step for result in results for step in result.measured}
            measured |= {name: steps} if steps else {}
            unnoticed |= {name: set(plain.NAMES) - noticed} if len(noticed) < 2 else {}
    assert statuses.count("passed") > 0.9 * len(statuses)
    assert measured == {"without_a_rule": {"special_i0e", "logcumsumexp"}}
    has_other_results = ("argmax", "min", "sort", "packed_int4", "routed", "float8")
    expected = {name: set(plain.NAMES) for name in has_other_results}
    assert unnoticed == expected | {"floor": {"gradient"}}
