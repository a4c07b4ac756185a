import numpy as np
import pytest

from fuzzops.engine.rationing import Rationing
from fuzzops.engine.result import Result
from fuzzops.finding import Complaint, Finding, Identity
from fuzzops.oracles.verdict import PASSED, Failure, Verdict
from fuzzops.outcome import Fault, Outcome
from fuzzops.target import Target

CPU = Target("torch")
DIED = Verdict("failed", Failure("forward", "dies", Fault("death", "forward")))


def admitted(case, target, findings, verdict):
    rationing, count = Rationing(np.random.default_rng(0)), 0
    for _ in range(2000):
        rationing.begin(findings)
        if rationing.admits(case, target):
            rationing.record(Result(case, target, Outcome(), verdict))
            count += 1
    return count / 2000


@pytest.mark.parametrize(("verdict", "least", "most"), [(DIED, 0.01, 0.05), (PASSED, 0.9, 1)])
def test_a_trigger_holds_cases_back_only_if_they_crash(call, verdict, least, most):
    case = call("abs", x=[-1])
    identity = Identity(Complaint("abs", CPU, "forward", "dies"), frozenset({"negative values"}))
    crash = Finding(identity.id, identity, "crash", "", case, CPU, "1", "", "")
    assert least <= admitted(case, CPU, [crash], verdict) <= most
    assert admitted(call("abs", x=[1]), CPU, [crash], verdict) == 1


def test_few_bad_indices_go_to_a_gpu(call):
    case = call("index_select", x=[1], dim=0, index=[1], probe="invalid index")
    assert admitted(case, CPU, [], PASSED) == 1
    assert 0.01 <= admitted(case, Target("torch", "cuda"), [], PASSED) <= 0.05
