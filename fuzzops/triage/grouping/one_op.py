"""The rules for two findings of one op."""

from dataclasses import replace

from fuzzops.checks.result import Result
from fuzzops.core.edit import data_tensors
from fuzzops.core.probes import IN_PLACE, OUT
from fuzzops.triage.grouping import carry
from fuzzops.triage.grouping.agreement import (
    Rule,
    answers_agree,
    is_alike,
    listed,
    modes_differ,
    need_the_same,
    nested,
    numbers,
    same_slot,
    shared_needs,
    shared_numbers,
    shared_sizes,
)
from fuzzops.triage.grouping.answers import NOT_FINITE, SINGLE_PRECISION, is_same_answer
from fuzzops.triage.grouping.needs import INFINITY, NAN, PARTICULAR
from fuzzops.triage.grouping.observed import Observed

_LEAST_COMBINED = 2


def _answers_alike(ours: Result | None, theirs: Result | None) -> bool:
    return bool(ours and theirs and is_same_answer(ours, theirs))


def same_assertion(new: Observed, old: Observed) -> str:
    if not new.symptom.message or new.symptom != old.symptom or new.constraint != old.constraint:
        return ""
    if new.is_in_backward != old.is_in_backward or (new.frame and old.frame and new.frame != old.frame):
        return ""
    # Many mistakes end in a message such as that of an index out of range.
    less, more = sorted((new, old), key=lambda seen: len(seen.needs.structure))
    ours, theirs = less.needs.coarse_structure, more.needs.coarse_structure
    if not ours <= theirs or (ours != theirs and less.values - {PARTICULAR}):
        return ""
    return f"They fail the same check of {new.case.op}: {new.symptom.message}"


def same_unhandled_argument(new: Observed, old: Observed) -> str:
    """Which check stops an argument that is not provided for depends on the shapes."""
    if not (new.symptom.effect == old.symptom.effect == "raises") or new.is_in_backward != old.is_in_backward:
        return ""
    ours, theirs = (replace(seen.needs, sizes=frozenset()) for seen in (new, old))
    if ours != theirs or new.constraint or not (arguments := ours.choices | ours.signs | numbers(new)):
        return ""
    return f"Both raise with {listed(arguments)}, need nothing else that differs, and are cured without."


def same_frame(new: Observed, old: Observed) -> str:
    if not (new.dies and new.symptom == old.symptom and new.frame and new.frame == old.frame):
        return ""
    if new.constraint != old.constraint or not nested(new.needs.structure, old.needs.structure):
        return ""
    return f"They die in the same frame, {new.frame}."


def same_late_death(new: Observed, old: Observed) -> str:
    """Whether a damaged heap is noticed is chance, so shrinking may have kept an argument for nothing."""
    if not all(seen.dies and seen.damages_memory and not seen.frame for seen in (new, old)):
        return ""
    if new.constraint or old.constraint or new.needs.structure != old.needs.structure:
        return ""
    if not nested(new.needs.choices, old.needs.choices):
        return ""
    values = new.values & old.values & {NAN, INFINITY}
    return f"With {listed(values)} both damage the heap, and neither does without." if values else ""


def same_constraint(new: Observed, old: Observed) -> str:
    """What an invalid call leads to depends on what lies in memory."""
    if not new.constraint or new.constraint != old.constraint or not old.needs.choices <= new.needs.choices:
        return ""
    if new.is_steady and old.is_steady and new.needs.signs != old.needs.signs:
        return ""
    return f"{new.case.op} does not check the same constraint: {new.constraint}."


def same_function(new: Observed, old: Observed) -> str:
    if not (new.mismatch and old.mismatch and new.needs.structure ^ old.needs.structure <= {OUT}):
        return ""
    ours, theirs = new.answer, old.answer
    # With the same ordinary inputs, two mistakes may well give one number.
    functions = (ours.mistakes & theirs.mistakes) | (
        ours.constants & theirs.constants if new.values else set()
    )
    if not functions and is_alike(new, old) and need_the_same(new, old) and not new.values | old.values:
        is_same_size = (new.needs.sizes, new.needs.dtypes) == (old.needs.sizes, old.needs.dtypes)
        functions = ours.patterns & theirs.patterns if is_same_size else functions
    if not functions:
        return ""
    # Two modes may be two kernels.
    if modes_differ(new, old) and new.callees[0].isdisjoint(old.callees[0]) and new.callees[0]:
        return ""
    return f"The wrong answer is the same function of the input: {min(functions)}."


def same_cure(new: Observed, old: Observed) -> str:
    if not is_alike(new, old) or new.constraint or old.constraint:
        return ""
    # At which stage a damaged heap is noticed is chance.
    is_late = new.damages_memory and not (new.frame or old.frame)
    if (new.dies or new.hangs) and new.is_in_backward != old.is_in_backward and not is_late:
        return ""
    if not (shared := shared_needs(new, old)) or (new.frame and old.frame and new.frame != old.frame):
        return ""
    if not (answers_agree(new, old) or shared_numbers(new, old)):
        return ""
    if not (same_slot(new, old) or shared - new.needs.dtypes):
        return ""
    return f"They fail alike, and are both cured by taking away {listed(shared)}."


def same_in_other_dtype(new: Observed, old: Observed) -> str:
    """For two that need nothing but their dtypes."""
    ours, theirs = new.needs, old.needs
    if not is_alike(new, old) or ours.dtypes == theirs.dtypes or new.hangs or not same_slot(new, old):
        return ""
    if (ours.firm, ours.amounts) != (theirs.firm, theirs.amounts) or not (new.result and old.result):
        return ""
    there, back = (
        seen.failure(carry.to_dtypes(other.case, seen.case)) for seen, other in ((old, new), (new, old))
    )
    is_same = _answers_alike(there, new.result) and _answers_alike(back, old.result)
    return "Each fails in the other's dtype, with the same answer." if is_same else ""


def same_in_other_form(new: Observed, old: Observed) -> str:
    """Another check, a guard page or a gradient may show the same mistake as something else."""
    if is_alike(new, old) or new.hangs or old.hangs or new.constraint != old.constraint:
        return ""
    if not (shared := shared_needs(new, old) or shared_sizes(new, old)):
        return ""
    there = old.failure(carry.to_form(new.case, old.case))
    back = new.failure(carry.to_form(old.case, new.case))
    # Stray memory, or a changed input, need not spoil a result.
    if not (there and back) and not ((there and old.touches_memory) or (back and new.touches_memory)):
        return ""
    return f"Both need {listed(shared)}, and with the same inputs it {old.symptom} and {new.symptom}."


def same_variation(new: Observed, old: Observed) -> str:
    """A result that varies may be wrong, or right, by chance."""
    symptom = new.symptom.of_any_check()
    if symptom != old.symptom.of_any_check() or symptom.effect != "wrong" or symptom.aspect != "values":
        return ""
    if not (nested(new.needs.firm, old.needs.firm) and same_slot(new, old) and new.varies and old.varies):
        return ""
    return f"The same {symptom.subject} varies from call to call in both."


def same_stray_access(new: Observed, old: Observed) -> str:
    """Where an access out of bounds lands depends on the sizes."""
    straying, other = sorted((new, old), key=lambda seen: (not seen.damages_memory, not seen.strays))
    if not straying.strays or new.is_in_backward != old.is_in_backward or new.constraint:
        return ""
    # Whatever ignores strides reads past the end of an expanded view.
    is_any_view = other.answer.is_of_layout and new.needs.coarse_structure == old.needs.coarse_structure
    is_same = need_the_same(new, old) or (is_any_view and new.needs.choices == old.needs.choices)
    if not new.needs.structure or not is_same or (other.dies and new.frame != old.frame):
        return ""
    # A view can be got wrong in many ways, and an empty or a 0-d tensor in few.
    is_wrong = other.symptom.effect == "wrong" and other.symptom.aspect == "values"
    if not (other.strays or other.answer.is_of_layout or (is_wrong and not other.needs.has_view)):
        return ""
    needs = new.needs.coarse_structure | new.needs.choices
    return f"Both need {listed(needs)}, with which {new.case.op} misses its elements in memory."


def same_corner(new: Observed, old: Observed) -> str:
    """A mistake that only a rare combination reaches may end in a wrong value, a wrong shape or an error."""
    ours, theirs = new.needs, old.needs
    if new.constraint or old.constraint or new.hangs or old.hangs:
        return ""
    # Only the in-place form can be seen to write outside a view.
    if ours.structure - {IN_PLACE} != theirs.structure - {IN_PLACE}:
        return ""
    shared = ours.firm & theirs.firm
    if new.is_in_backward != old.is_in_backward:
        # A wrong formula has a wrong gradient.
        is_wrong = all(
            seen.symptom.effect == "wrong" and not seen.values - {PARTICULAR} for seen in (new, old)
        )
        is_same = (ours.choices, ours.amounts, ours.dtypes) == (theirs.choices, theirs.amounts, theirs.dtypes)
        shared = shared | numbers(new) if is_wrong and is_same else frozenset()
    if len(shared) < _LEAST_COMBINED or (new.values ^ old.values) & {NAN, INFINITY}:
        return ""
    return f"Both need {listed(shared)}, and taking away any of these cures both."


def _shared_when_doubled(new: Observed, old: Observed) -> frozenset[str]:
    """The kinds of value that spoil a gradient, if the result fails too once they are doubled."""
    result, gradient = sorted((new, old), key=lambda seen: seen.is_in_backward)
    if result.is_in_backward or not (gradient.is_in_backward and result.overflows and gradient.overflows):
        return frozenset()
    doubled = carry.to_doubled_values(gradient.case)
    fails = doubled and result.failure(carry.to_form(doubled, result.case))
    return gradient.values - {PARTICULAR} if fails else frozenset()


def same_overflow(new: Observed, old: Observed) -> str:
    """A formula that overflows spoils its gradient too."""
    if not all(seen.symptom.effect == "wrong" for seen in (new, old)) or is_alike(new, old):
        return ""
    if not (nested(new.needs.firm, old.needs.firm) and new.answer.kind == old.answer.kind == NOT_FINITE):
        return ""
    values = new.values & old.values - {PARTICULAR} or _shared_when_doubled(new, old)
    if not values:
        return ""
    return f"The result and the gradient are both NaN or infinite for {listed(values)}, and right without."


def same_overflowing_step(new: Observed, old: Observed) -> str:
    """A step of a formula may leave its range through any operand or argument, and in any dtype."""
    if not (is_alike(new, old) and same_slot(new, old)):
        return ""
    # A sum of many terms that overflows is another step than a term that does.
    if (new.needs.firm, new.needs.sizes) != (old.needs.firm, old.needs.sizes):
        return ""
    # A formula of one operand may have another branch, and another mistake, at each end.
    is_unary = len(data_tensors(new.case)) == 1 and numbers(new) == numbers(old)
    ends = new.values - {PARTICULAR}, old.values - {PARTICULAR}
    if new.finding.target.kernel or (is_unary and all(ends) and ends[0].isdisjoint(ends[1])):
        return ""
    is_same = new.overflows and old.overflows
    return "Both give NaN or infinity for finite inputs, until the dtype has more range." if is_same else ""


def same_cancellation(new: Observed, old: Observed) -> str:
    """The digits that a difference loses spoil the result and the gradients, in any dtype."""
    if not (new.symptom.effect == old.symptom.effect == "wrong") or new.needs.firm != old.needs.firm:
        return ""
    if not (new.cancels and old.cancels):
        return ""
    # To round the inputs to float32 first is another mistake that such values show.
    if SINGLE_PRECISION in new.answer.mistakes ^ old.answer.mistakes:
        return ""
    return "Both need values that are nearly equal, and are right once every other one is negated."


def same_damage(new: Observed, old: Observed) -> str:
    """For one that does not come each time, and so has no trigger of its own."""
    rare, steady = sorted((new, old), key=lambda seen: seen.is_steady)
    if rare.is_steady or not (steady.strays and steady.is_steady and steady.needs.firm):
        return ""
    # Memory that was never written may hold the same each time.
    is_stale = steady.symptom.effect == "varies" and rare.symptom == steady.symptom.of_any_check()
    calls, op = (rare.case, *rare.finding.sequence.before), steady.case.op
    if not (rare.strays or is_stale) or not any(
        call.op == op and steady.is_triggered_by(call) for call in calls
    ):
        return ""
    return f"Each has a call with {listed(steady.needs.firm)}, with which {op} touches stray memory."


def same_in_other_mode(new: Observed, old: Observed) -> str:
    if not is_alike(new, old) or new.hangs or new.needs.structure != old.needs.structure:
        return ""
    if not (there := old.failure(new.case)) or not (back := new.failure(old.case)):
        return ""
    if not (_answers_alike(there, new.result) and _answers_alike(back, old.result)):
        return ""
    return f"Each case fails alike on {old.finding.target.kind} and on {new.finding.target.kind}."


RULES: tuple[Rule, ...] = (
    same_assertion,
    same_frame,
    same_late_death,
    same_constraint,
    same_function,
    same_cure,
    same_in_other_dtype,
    same_in_other_form,
    same_variation,
    same_stray_access,
    same_corner,
    same_overflow,
    same_overflowing_step,
    same_cancellation,
    same_unhandled_argument,
)
"""For two of one target that fail each time."""
