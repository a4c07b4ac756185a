import pytest

from fuzzops.checks.result import Result
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED
from fuzzops.core.outcome import Outcome
from fuzzops.core.probes import HUGE
from fuzzops.core.target import Target
from fuzzops.engine.stats import Tally
from fuzzops.generate.large import MILLIONS
from fuzzops.generate.source import Batch, Recurrence

TARGET = Target("numpy")


def test_a_program_counts_once_if_any_of_its_fills_was_judged(call):
    programs = [[call("neg", x=[1.0]) for _ in range(2)] for _ in range(3)]
    verdicts = [(PASSED, PASSED), (INCONCLUSIVE, PASSED), (INCONCLUSIVE, INCONCLUSIVE)]
    results = [
        Result(case, TARGET, Outcome(), verdict)
        for fills, own in zip(programs, verdicts, strict=True)
        for case, verdict in zip(fills, own, strict=True)
    ]
    tally = Tally()
    tally.record_batch(Batch("", (), Recurrence.SLOWLY, programs=programs), results)
    assert (tally.count(), tally.count(TARGET, "passed"), tally.programs) == (6, 3, {(TARGET, 1): 2})


@pytest.mark.parametrize(
    ("size", "verdict", "ran_repeated", "count"),
    [
        (MILLIONS, PASSED, False, 1),
        (MILLIONS, INCONCLUSIVE, False, 0),
        (HUGE, PASSED, False, 0),
        (HUGE, PASSED, True, 1),
    ],
)
def test_a_large_case_counts_only_if_it_was_judged_at_its_size(call, size, verdict, ran_repeated, count):
    outcome, tally = Outcome(other=Outcome() if ran_repeated else None), Tally()
    tally.record_batch(
        Batch("neg", (), Recurrence.RARELY, size=size),
        [Result(call("neg", x=[1.0]), TARGET, outcome, verdict)],
    )
    assert tally.sizes[TARGET, size] == count
