"""The rules that decide whether two failures are the same finding.

A rule that needs an experiment takes `run`, which examines a case on the failure's target. The others run
nothing. Two findings that these rules keep apart may still be one group: see `grouping/`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from fuzzops.checks import symptoms
from fuzzops.checks.result import Result
from fuzzops.checks.symptoms import Symptom
from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.edit import typed_like
from fuzzops.core.features import LOW_RANKS, features
from fuzzops.core.finding import CONFIRMED, MARKS, Finding, Identity, Signature
from fuzzops.core.outcome import Fault
from fuzzops.core.triggers import inexactness, is_leftover, notable, removable, shown_by, without_dtypes
from fuzzops.reference.expectation import is_valid, is_well_typed
from fuzzops.shrink.graph import calls_alone
from fuzzops.triage.grouping.answers import is_same_answer

Run = Callable[[Case], Result]
Match = tuple[frozenset[str], Finding]
"""A trigger, and the finding that it stands for."""


def _symptom(finding: Finding) -> Symptom:
    return symptoms.parse(finding.identity.signature.symptom)


# A failure as the search has met it


def matching(result: Result, triggers: Mapping[frozenset[str], Finding]) -> Match | None:
    """The first of the `triggers` of its signature that the failure has."""
    found = shown_by(result.case, result.failure.inexact) if triggers else frozenset()
    return next(((trigger, finding) for trigger, finding in triggers.items() if trigger <= found), None)


def _may_explain(finding: Finding, result: Result) -> bool:
    """In a graph a wrong value may show in any later result or gradient, but a fault only as itself."""
    known, failure = finding.identity.signature, result.failure
    if known.target not in (result.target.kind, replace(result.target.kind, mode="eager")):
        return False
    if isinstance(failure.cause, Fault) or not _symptom(finding).is_of_a_result:
        return known.symptom == failure.symptom
    is_gross_enough = failure.inexact or finding.severity != "inexact"
    return is_gross_enough and known.check in ("forward", failure.check)


def _distinctive_ops(graph: Case) -> set[str]:
    """Shrinking has put the plainest pointwise op in the place of any other."""
    plainest = {name for name, _ in catalogue.grammar().plainest}
    ops = {call.op for call in graph.calls}
    return ops - plainest or ops


def suspects(result: Result, known: Iterable[Finding]) -> dict[int, Finding]:
    """The calls of a failing graph at which a known bug may be at work. For one of a graph, its last call."""
    calls, found = calls_alone(result.case), dict[int, Finding]()
    for finding in known:
        places = [place for place, call in enumerate(calls) if call.op == finding.case.calls[-1].op]
        if not (places and _may_explain(finding, result)):
            continue
        if not finding.case.is_graph:
            trigger = removable(finding.identity.trigger)
            found.update((place, finding) for place in places if trigger <= features(calls[place]))
        elif _distinctive_ops(finding.case) <= _distinctive_ops(result.case):
            found.update(dict.fromkeys(places, finding))
    return found


# A failure that has been run again


def fails_like(result: Result, signature: Signature) -> bool:
    """Among several calls. The stage at which a damaged process dies is chance."""
    failure = result.verdict.failure
    if not failure or failure.symptom != signature.symptom:
        return False
    return failure.costs_a_worker or failure.check == signature.check


def graph_fails_like(new: Result, old: Result) -> bool:
    """Which result is wrong changes with the outputs, and a wrong result accounts for a wrong gradient."""
    if not new.verdict.failure or new.failure.inexact > old.failure.inexact:
        return False
    ours, theirs = (symptoms.parse(result.failure.symptom).of_any_result() for result in (new, old))
    return ours in (theirs, replace(theirs, subject="result"))


# A shrunk failure


def is_same(finding: Finding, trigger: frozenset[str]) -> bool:
    """Whether `trigger` is that of `finding`, although shrinking may have got stuck or been cut short."""
    known = finding.identity.trigger
    if (known | trigger) & MARKS:
        return known == trigger
    if not finding.shrunk and trigger <= known:
        return True
    # With other values a number such as `eps` could be at its default, but shrinking does not seek them.
    parameters = catalogue.op_of(finding.case).parameters.values() if notable(known) else ()
    extra = trigger - known - {parameter.name for parameter in parameters if type(parameter.default) is float}
    return known - LOW_RANKS <= trigger and all(is_leftover(feature, known) for feature in extra)


def same_in_other_dtypes(
    small: Result, trigger: frozenset[str], known: Iterable[Finding], run: Run
) -> Finding | None:
    """Of the findings of its signature, the one of which each case fails in the dtypes of the other.

    It must give the same wrong answer there, or die in the same frame.
    """
    rest, cause = without_dtypes(trigger), small.failure.cause
    if not isinstance(cause, Fault) and cause.aspect == "values" and not notable(rest):
        return None
    for finding in known:
        its_dtypes = finding.identity.trigger - without_dtypes(finding.identity.trigger)
        if not is_same(finding, rest | its_dtypes):
            continue
        with np.errstate(all="ignore"):
            crossed = typed_like(small.case, finding.case), typed_like(finding.case, small.case)
        if not all(is_well_typed(case) and is_valid(case) for case in crossed):
            continue
        there = run(crossed[0])
        if there.signature != small.signature or not is_same_answer(small, there):
            continue
        if run(crossed[1]).signature == small.signature:
            return finding
    return None


# A failure that its case alone does not show each time


def same_intermittent(result: Result, entries: Iterable[Finding]) -> Finding | None:
    """Of the op's entries on its target, a confirmed one if any. A slight error never explains a gross one.

    Which check is at work when a rare fault strikes is chance.
    """
    allowed, symptom = MARKS | inexactness(result.failure.inexact), symptoms.parse(result.failure.symptom)
    alike = [
        finding
        for finding in entries
        if finding.identity.trigger <= allowed and _symptom(finding).of_any_check() == symptom.of_any_check()
    ]
    return max(alike, key=lambda finding: finding.evidence == CONFIRMED, default=None)


def _damaging_trigger(finding: Finding, result: Result) -> frozenset[str] | None:
    """That of the calls with which `finding` may have caused `result`. None if it cannot have."""
    if finding.target.kind != result.target.kind:
        return None
    if finding.identity.signature.symptom == result.failure.symptom == symptoms.STRAY_ACCESS:
        return finding.identity.trigger
    # Without the canaries that have shown it, such a write lands in the tensors of the op's later calls.
    is_overrun = _symptom(finding).effect == "writes" and finding.case.guard
    return (
        finding.identity.trigger - {finding.case.guard}
        if is_overrun and finding.op == result.case.op
        else None
    )


def known_damage(result: Result, calls: Iterable[Case], known: Iterable[Finding]) -> Finding | None:
    """A finding that damages memory, and whose trigger one of the `calls` has."""
    triggers = ((finding, _damaging_trigger(finding, result)) for finding in known)
    damaging = [(finding, trigger) for finding, trigger in triggers if trigger is not None]
    matches = (
        finding
        for case in calls
        for finding, trigger in damaging
        if finding.op == case.op and trigger <= features(case)
    )
    return next(matches, None)


# Stored entries


def kind_without_message(finding: Finding) -> Identity:
    """What the provisional entries share whose messages differ each time."""
    signature = finding.kind.signature._replace(symptom=str(_symptom(finding).without_message()))
    return replace(finding.kind, signature=signature)


def _is_duplicate(entry: Finding, finding: Finding) -> bool:
    if entry.evidence != finding.evidence:
        # A provisional entry keeps its id and its day when it has been examined.
        return (entry.id, entry.found) == (finding.id, finding.found)
    stored, trigger = entry.identity.trigger, finding.identity.trigger
    # `fuzzops shrink` keeps the id, and may leave less of the trigger.
    if stored == trigger or (entry.id == finding.id and (stored <= trigger or trigger <= stored)):
        return True
    # Otherwise a run must take them for one bug, and nobody have found that they are two.
    if entry.cause and finding.cause and entry.cause != finding.cause:
        return False
    return entry.state == finding.state == "open" and catalogue.has(entry.case) and is_same(entry, trigger)


def same_entry(finding: Finding, entries: Sequence[Finding]) -> Finding | None:
    """For one from another corpus: of the `entries` that have its signature, the closest that is its bug."""
    return min(
        (entry for entry in entries if _is_duplicate(entry, finding)),
        key=lambda entry: (
            entry.id != finding.id,
            entry.identity.trigger != finding.identity.trigger,
            entry.id,
        ),
        default=None,
    )
