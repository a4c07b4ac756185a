from collections import Counter

import numpy as np
import pytest

from fuzzops.checks.result import Result
from fuzzops.checks.verdict import PASSED, Failure, Verdict
from fuzzops.core.finding import Finding, Identity, Signature
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.target import Target
from fuzzops.generate.crash_throttle import CrashThrottle

CPU, GPU = Target("torch"), Target("torch", "cuda")
ASSERT = Fault("poisoned", "forward", "AcceleratorError: CUDA error: device-side assert triggered")
DIED = Verdict("failed", Failure("forward", "dies", Fault("death", "forward")))


def admitted(case, target, findings, verdict):
    throttle, count = CrashThrottle(np.random.default_rng(0)), 0
    for _ in range(2000):
        throttle.begin(findings)
        if throttle.admits(case, target):
            throttle.record(Result(case, target, Outcome(), verdict))
            count += 1
    return count / 2000


@pytest.mark.parametrize(("verdict", "least", "most"), [(DIED, 0.01, 0.05), (PASSED, 0.9, 1)])
def test_a_trigger_holds_cases_back_only_if_they_crash(call, verdict, least, most):
    case = call("abs", x=[-1])
    identity = Identity(Signature("abs", CPU, "forward", "dies"), frozenset({"negative values"}))
    crash = Finding(identity.id, identity, "crash", "", case, CPU, "1", "", "")
    assert least <= admitted(case, CPU, [crash], verdict) <= most
    assert admitted(call("abs", x=[1]), CPU, [crash], verdict) == 1


def sent(cases, costly, batches=2000, target=GPU):
    """How often each case is run, if those in `costly` are rejected with a device-side assert."""
    throttle, counts = CrashThrottle(np.random.default_rng(0)), Counter()
    for _ in range(batches):
        throttle.begin([])
        for case in [case for case in cases if throttle.admits(case, target)]:
            fault = ASSERT if case in costly else Fault("exception", "forward", "IndexError: out of range")
            throttle.record(Result(case, target, Outcome(fault=fault), PASSED))
            counts[case] += 1
    return counts


def test_invalid_calls_are_held_back_by_what_they_were_seen_to_cost(call):
    costly = [
        call("index_select", x=[1], dim=0, index=[1], probe="invalid index"),
        call("masked_scatter", x=[1, 2], mask=[True, True], source=[1], probe="invalid shape"),
        call("one_hot", x=[3], num_classes=2, probe="invalid count"),
    ]
    cheap = [
        call("select", x=[1], dim=0, index=4, probe="invalid index"),
        call("add", x=[1, 2], other=[1, 2, 3], probe="invalid shape"),
        call("index_select", x=[1], dim=3, index=[0], probe="invalid axis"),
    ]
    counts = sent([*costly, *cheap], costly)
    assert all(1 <= counts[case] <= 4 for case in costly)
    assert all(counts[case] > 1500 for case in cheap)


def test_a_gpu_is_sent_one_invalid_call_of_a_kind_until_its_cost_is_known(call):
    cases = [call("index_select", x=[1], dim=0, index=[bad], probe="invalid index") for bad in range(1, 9)]
    assert sent(cases, cases, batches=1).total() == 1
    assert sent(cases, [], batches=2).total() == 9
    assert sent(cases, [], batches=1, target=CPU).total() == 8
