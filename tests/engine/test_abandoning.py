from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from fuzzops.checks.registry import CHECKS
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import Failure, Verdict
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.engine.settings import Settings
from fuzzops.engine.stats import Tally
from fuzzops.execute.executor import Executor
from fuzzops.execute.worker_handle import Interrupted
from fuzzops.triage.investigation import Investigator
from fuzzops.triage.triage import Triage


@pytest.mark.parametrize(("trigger", "is_explained"), [("NaN", True), ("an empty tensor", False)])
def test_another_jobs_finding_explains_a_failure_whose_shrinking_is_cut_off(
    live_target, call, monkeypatch, trigger, is_explained
):
    def interrupted(*_):
        raise Interrupted

    monkeypatch.setattr(Investigator, "investigate", interrupted)
    numpy, fault, tally = live_target("numpy"), Fault("death", "forward", "SIGFPE"), Tally()
    verdict = Verdict("failed", Failure("forward", "dies with SIGFPE", fault))
    with closing(Executor([numpy], CHECKS)) as executor:
        triage = Triage(executor, lambda _: None, lambda: False, Settings(("abs",), 1, Path()))
        triage.offer([Result(call("abs", x=[float("nan")]), numpy.target, Outcome(fault=fault), verdict)])
        tally.closed, tally.open_failures = triage.ledger.take_changes()
        with pytest.raises(Interrupted):
            triage.step()
        (open_failures,) = tally.open_failures.values()
        draft = open_failures.entry.finding
        triage.learn(replace(draft, identity=replace(draft.identity, trigger=frozenset({trigger}))))
        triage.abandon()
        tally.closed, tally.open_failures = triage.ledger.take_changes()
    assert tally.closed.total() == is_explained
