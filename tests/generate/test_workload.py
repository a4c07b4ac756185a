from pathlib import Path

import pytest

from fuzzops.checks.result import Result
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED
from fuzzops.core.outcome import Outcome
from fuzzops.core.target import Target
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate.source import Allowance, Cost
from fuzzops.generate.workload import WorkloadSource
from fuzzops.workloads import reading

NUMPY, TORCH = (LiveTarget(Target.parse(name), name, "1", Path()) for name in ("numpy", "torch"))


def course(tmp_path, length, verdict_of, seconds=60.0):
    """For each batch of one call, its length and targets. No worker runs: `verdict_of` judges."""
    (path := tmp_path / "calls.txt").write_text(f'paddle.neg(Tensor([{length}],"int32"), )\n')
    settings = Settings((), 1, Path(), max_cases=99, workload=tuple(reading.read([path]).entries))
    source = WorkloadSource(settings, Executor([NUMPY, TORCH], settings.checks), lambda _: None, 1)
    source.live_targets += NUMPY, TORCH
    allowance, seen = Allowance(99, seconds), []
    while source.has_work:
        batch = source.next_batch(allowance)
        with source.around_batch():
            source.fill(batch, allowance)
            results = [Result(case, target, Outcome(), verdict_of(target)) for case, target in batch.runs]
            results = source.review(batch, results)
        source.record(batch, results, Cost(0.0, {}))
        if results:
            seen.append((results[0].case.elements, [result.target.framework for result in results]))
    return seen


def only_numpy_decides(target):
    return PASSED if target == NUMPY.target else INCONCLUSIVE


def test_other_values_are_tried_only_where_nothing_was_decided(tmp_path):
    assert course(tmp_path, 5, only_numpy_decides) == [
        (5, ["numpy", "torch"]),
        (5, ["torch"]),
        (5, ["torch"]),
    ]


@pytest.mark.parametrize(("seconds", "grown"), [(60.0, [(300_000, ["numpy"])]), (0.0, [])])
def test_a_call_grows_where_it_has_passed_if_there_is_time(tmp_path, seconds, grown):
    seen = course(tmp_path, 300_000, only_numpy_decides, seconds)
    assert all(elements <= 2**16 for elements, _ in seen[:3])
    assert seen[3:] == grown
