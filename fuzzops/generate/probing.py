"""Shares out a batch of cases among the checks that were asked for."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from numpy.random import Generator

from fuzzops.adapters.adapter import Adapter
from fuzzops.checks.breaking import broken
from fuzzops.core import guards, probes
from fuzzops.core.case import STRIDED_UPSTREAM, Case
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate.guide import Guide

# A probed case is judged by the plain checks too, so the shares only spread the probes' cost.
_SHARES = {"": 5.0, probes.PURITY: 2.0, probes.DETERMINISM: 1.0, "variants": 2.5}
_BROKEN_SHARE, _STRIDED_SHARE = 0.08, 0.25
# The others have the framework's own memory, whose alignment may choose another kernel.
_GUARD_SHARE = 0.3
# Canaries make a view of every `out=` tensor, and one that owns its storage must be tested too.
_CANARY_SHARE = 0.6
PLAIN_CHECKS = {"forward", "gradient", "differential"}


def _variants(op: str, adapters: Iterable[Adapter]) -> list[str]:
    """Probes, each as often as it is to be drawn."""
    names = dict.fromkeys(variant.name for adapter in adapters for variant in adapter.variants.get(op, ()))
    forms = {
        probes.OUT: [probes.OUT, probes.STRIDED_OUT, probes.TRANSPOSED_OUT],
        probes.IN_PLACE: [probes.IN_PLACE] * 4,
    }
    return [probe for name in names for probe in forms.get(name, [name])]


def chances(op: str, checks: Collection[str], adapters: Iterable[Adapter]) -> dict[str, float]:
    """Of each probe that the checks ask for, and of none."""
    found = Counter[str]()
    for check, share in _SHARES.items():
        forms = _variants(op, adapters) if check == "variants" else [check]
        for probe in forms if check in checks or (not check and PLAIN_CHECKS.intersection(checks)) else ():
            found[probe] += round(1000 * share / len(forms))
    return {probe: weight / found.total() for probe, weight in found.items()}


def with_probes(
    cases: Sequence[Case],
    checks: Collection[str],
    adapters: Iterable[Adapter],
    rng: Generator,
    guide: Guide | None = None,
) -> list[Case]:
    """`cases`, which are of one op, each with a probe or none; and then some invalid ones."""
    if not cases or PLAIN_CHECKS.issuperset(checks):
        return list(cases)
    probed = []
    if asked := chances(cases[0].op, checks, adapters):
        drawn = rng.choice(list(asked), (len(cases), 2), p=list(asked.values())).tolist()
        for case, pair in zip(cases, drawn, strict=True):
            probe = guide.probe(case, pair) if guide else pair[0]
            guard = case.guard
            if probe.startswith(probes.OUT) and not guard and rng.random() < _CANARY_SHARE:
                guard = guards.CANARIES
            probed.append(case.with_probe(probe, guard) if probe else case)
            if guide:
                guide.note_probed(probed[-1], case)
    if probes.INVALID in checks:
        chosen = [case for case in cases if not asked or rng.random() < _BROKEN_SHARE]
        probed += filter(None, (broken(case, rng) for case in chosen))
    return probed


def guard_share(live_targets: Sequence[LiveTarget]) -> guards.Shares:
    """Of the cases for these targets. Each guard changes nothing on a target that cannot have it."""
    pages = any(live_target.adapter.wrap_on(live_target.target.device) for live_target in live_targets)
    flanks = any(live_target.adapter.wants_flanks(live_target.target.device) for live_target in live_targets)
    return guards.Shares(_GUARD_SHARE if pages else 0.0, _GUARD_SHARE if flanks else 0.0)


def with_strided_upstreams(cases: Sequence[Case], rng: Generator) -> list[Case]:
    """A hand-written backward often takes the gradient that it is given for contiguous."""
    return [
        replace(case, probe=STRIDED_UPSTREAM)
        if case.upstream and not case.probe and rng.random() < _STRIDED_SHARE
        else case
        for case in cases
    ]
