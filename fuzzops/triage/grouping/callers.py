"""The rules for an op that fails because of what it calls."""

from fuzzops.core.probes import PURITY
from fuzzops.triage import dedup
from fuzzops.triage.grouping import one_op
from fuzzops.triage.grouping.agreement import (
    answers_agree,
    is_alike,
    is_one_call,
    listed,
    nested,
    shared_needs,
    shared_sizes,
)
from fuzzops.triage.grouping.needs import HIGH_RANK, PARTICULAR
from fuzzops.triage.grouping.observed import Observed


def same_root(new: Observed, old: Observed) -> str:
    """A call that one op makes in turn is the other finding, or a call that the other op makes."""
    if not (new.symptom.is_of_a_result and old.symptom.is_of_a_result and (new.root or old.root)):
        return ""
    ours, theirs = new.root or new, old.root or old
    if not is_one_call(ours, theirs):
        return ""
    is_same = is_alike(ours, theirs) and dedup.is_same(theirs.finding, ours.finding.identity.trigger)
    if not (is_same or any(rule(ours, theirs) for rule in one_op.RULES)):
        return ""
    callers = listed({seen.case.op for seen in (new, old) if seen.root})
    return f"Within {callers}, {ours.case.op} is called with arguments for which it {ours.symptom}."


def _call_of(caller: Observed, callee: Observed) -> str:
    """What `callee` consists of, if `caller` runs all of it."""
    if not (caller.could_reach(callee) and callee.needs.structure <= caller.needs.structure):
        return ""
    (operators, functions), (inner_operators, inner_functions) = caller.callees, callee.callees
    if callee.finding.target.kernel:
        return listed(inner_functions) if inner_functions and inner_functions <= functions else ""
    return listed(inner_operators) if inner_operators and inner_operators <= operators else ""


def same_callee(new: Observed, old: Observed) -> str:
    """A composite op calls the broken one, or a backward pass calls the broken forward."""
    ours, theirs = (seen.symptom.of_any_result() for seen in (new, old))
    is_impure = new.finding.check == old.finding.check == PURITY and ours.effect == theirs.effect == "other"
    is_wrong = ours.is_of_a_result and (ours.effect, ours.aspect) == (theirs.effect, theirs.aspect)
    if not (ours == theirs or is_impure or is_wrong):
        return ""
    if new.case.op == old.case.op and new.is_in_backward == old.is_in_backward:
        return ""
    if not nested(new.needs.structure, old.needs.structure) or new.constraint != old.constraint or new.hangs:
        return ""
    if new.frame and old.frame and new.frame != old.frame:
        return ""
    if not (called := _call_of(new, old) or _call_of(old, new)):
        return ""
    less, more = sorted((new, old), key=lambda seen: len(seen.needs.structure))
    if less.needs.structure != more.needs.structure:
        # The broken forward may spoil every other case, before its gradient is looked at.
        is_masked = more.is_in_backward and more.mismatch and more.cured_structure == less.needs.structure
        sizes = new.needs.sizes & old.needs.sizes - {HIGH_RANK}
        return f"Both run {called}, and fail with {listed(sizes)}." if sizes and is_masked else ""
    shared = shared_needs(new, old) - {PARTICULAR} or shared_sizes(new, old) - {HIGH_RANK}
    is_rare = new.symptom.message or new.constraint or new.symptom.effect == "varies" or is_impure
    if not (shared or is_rare) or not answers_agree(new, old):
        return ""
    return f"Both run {called}, and fail alike" + (f" with {listed(shared)}." if shared else ".")


def is_called(new: Observed, old: Observed) -> str:
    return why if (why := same_callee(new, old)) and _call_of(old, new) else ""
