"""Chooses the rules that two findings are tried by. Nearly all ask first what costs no experiment."""

from fuzzops.triage.grouping import callers, one_op, siblings
from fuzzops.triage.grouping.agreement import Rule, is_one_call
from fuzzops.triage.grouping.observed import Observed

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
