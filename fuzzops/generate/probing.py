"""Shares out a batch of cases among the checks that were asked for."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from numpy.random import Generator

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks.registry import PLAIN_CHECKS, PROBE_CHECKS, check_of
from fuzzops.core import guards
from fuzzops.core.case import STRIDED_UPSTREAM, Case
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate.guide import Guide

# The share of the cases that get no probe, against each check's own.
_PLAIN_SHARE = 5.0
# Of a user's kernel's cases with a gradient, those whose upstream gradient is not contiguous.
_STRIDED_SHARE = 0.25
# The others have the framework's own memory, whose alignment may choose another kernel.
_GUARD_SHARE = 0.3
# Weights are whole numbers, so that their sum is exact.
_WEIGHT_PER_SHARE = 1000


def chances(op: str, checks: Collection[str], adapters: Sequence[Adapter]) -> dict[str, float]:
    """Of each probe that the checks ask for, and of none."""
    found, has_kernel = Counter[str](), any(adapter.is_kernel for adapter in adapters)
    if PLAIN_CHECKS.intersection(checks):
        found[""] = round(_WEIGHT_PER_SHARE * _PLAIN_SHARE)
    for name, check in PROBE_CHECKS.items():
        for probe in (listed := check.probes(op, adapters) if name in checks else []):
            share = max(check.share, check.share_for_kernels) if has_kernel else check.share
            found[probe] += round(_WEIGHT_PER_SHARE * share / len(listed))
    return {probe: weight / found.total() for probe, weight in found.items()}


def with_probes(
    cases: Sequence[Case],
    checks: Collection[str],
    adapters: Sequence[Adapter],
    rng: Generator,
    guide: Guide | None = None,
) -> list[Case]:
    """`cases`, which are of one op, each with a probe or none; and then the checks' own."""
    if not cases or PLAIN_CHECKS.issuperset(checks):
        return list(cases)
    probed = []
    if asked := chances(cases[0].op, checks, adapters):
        drawn = rng.choice(list(asked), (len(cases), 2), p=list(asked.values())).tolist()
        for case, pair in zip(cases, drawn, strict=True):
            probe = guide.probe(case, pair) if guide else pair[0]
            check = check_of(probe)
            probed.append(check.probed(case, probe, rng) if check else case)
            if guide:
                guide.note_probed(probed[-1], case)
    for name, check in PROBE_CHECKS.items():
        if name in checks:
            probed += check.more_cases(cases, not asked, rng)
    return probed


def guard_share(live_targets: Sequence[LiveTarget]) -> guards.Shares:
    """Of the cases for these targets. Each guard changes nothing on a target that cannot have it."""
    pages = any(live_target.adapter.wrap_on(live_target.target.device) for live_target in live_targets)
    margins = any(
        live_target.adapter.wants_margins(live_target.target.device) for live_target in live_targets
    )
    return guards.Shares(_GUARD_SHARE if pages else 0.0, _GUARD_SHARE if margins else 0.0)


def with_strided_upstreams(cases: Sequence[Case], rng: Generator) -> list[Case]:
    """A hand-written backward often takes the gradient that it is given for contiguous."""
    return [
        replace(case, probe=STRIDED_UPSTREAM)
        if case.upstream and not case.probe and rng.random() < _STRIDED_SHARE
        else case
        for case in cases
    ]
