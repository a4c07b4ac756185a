"""Chooses the rules that two findings are tried by. Nearly all ask first what costs no experiment."""

from fuzzops.core.features import feature, features
from fuzzops.core.triggers import removable
from fuzzops.shrink.shrinker import is_as_bad
from fuzzops.triage import nearby
from fuzzops.triage.grouping import callers, one_op, siblings
from fuzzops.triage.grouping.agreement import Rule, is_one_call
from fuzzops.triage.grouping.needs import NAN
from fuzzops.triage.grouping.observed import Observed
from fuzzops.triage.places import moved

_OF_ONE_OP = (*one_op.RULES, callers.same_root, callers.same_callee)
_OF_AN_UNSTEADY_ONE = (one_op.same_frame, one_op.same_constraint, one_op.same_damage)
_OF_TWO_OPS = (
    callers.same_root,
    siblings.same_in_many_ops,
    callers.same_callee,
    siblings.same_in_other_op,
    siblings.same_arguments,
)


def _rules(new: Observed, old: Observed) -> tuple[Rule, ...]:
    ours, theirs = new.finding.target.kind, old.finding.target.kind
    if not (new.is_steady and old.is_steady):
        return _OF_AN_UNSTEADY_ONE if is_one_call(new, old) else ()
    if is_one_call(new, old):
        return _OF_ONE_OP
    if (ours.mode, ours.device) == (theirs.mode, theirs.device):
        return () if new.case.is_graph or old.case.is_graph else _OF_TWO_OPS
    return (one_op.same_in_other_mode,) if (new.case.op, ours.kernel) == (old.case.op, theirs.kernel) else ()


def evidence(new: Observed, old: Observed, has_group: bool = False) -> str:
    """For two findings of one framework or file of kernels. A bug that is gone accounts for nothing.

    If `new` has a group already, evidence would join two. A composite op may call two broken ones, so there
    only that of one op counts, or of very many, or that `new` is the one that is called.
    """
    rules = _rules(new, old)
    if has_group and not is_one_call(new, old):
        rules = (
            (callers.same_root, siblings.same_in_many_ops, callers.is_called) if rules is _OF_TWO_OPS else ()
        )
    why = next(filter(None, (rule(new, old) for rule in rules)), "")
    return why if why and old.still_fails else ""


def rules_out(new: Observed, old: Observed) -> bool:
    """For two of one signature: whether a case fails as `new` does that passed when `old` was stored.

    Then the framework has gained a bug since, whatever the two have in common.
    """
    if not (old.is_steady and old.finding.shrunk) or old.is_slow or old.strays or not old.result:
        return False
    if new.varies or old.varies:
        return False
    trigger, own, needed = (
        old.finding.identity.trigger,
        features(old.case),
        removable(new.finding.identity.trigger),
    )
    if any(needed <= features(result.case) for result in nearby.no_longer_spared(old.finding, old.run)):
        return True
    tried = [case for case in old.neighbours if features(case) <= own and trigger & own - features(case)]
    for place in (given for given in map(feature, trigger) if given.kind == "place"):
        # Each input's strides are heeded, or not, in a place of their own.
        if place.implies != NAN and place.implies in needed:
            return place.name not in features(new.case)
        tried += moved(old.case, place.implies)[1]
    failures = (old.failure(case) for case in tried if needed <= features(case))
    return any(is_as_bad(failure, old.result) for failure in failures if failure)
