"""The rules that take two findings for one bug. Each returns what was seen, as a sentence, or nothing.

Nearly all ask first whether the two need the same, which costs no experiment.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import starmap

import numpy as np

from fuzzops.checks.result import Result
from fuzzops.checks.verdict import Mismatch
from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.dtypes import Array
from fuzzops.triage.grouping import carry
from fuzzops.triage.grouping.answers import DROPS_NAN, NOT_FINITE, is_same_answer
from fuzzops.triage.grouping.needs import HIGH_RANK, PARTICULAR
from fuzzops.triage.grouping.observed import Observed

Rule = Callable[[Observed, Observed], str]
# Related ops may each have a bug of their own with one argument, but hardly with the same two.
_LEAST_ARGUMENTS = 2
_LEAST_WITNESSES = 4


def _listed(names: Iterable[str]) -> str:
    return " and ".join(sorted(names))


def _nested(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return ours <= theirs or theirs <= ours


def _is_alike(new: Observed, old: Observed) -> bool:
    return new.symptom.of_any_result() == old.symptom.of_any_result()


def _of_arguments(seen: Observed, names: frozenset[str], other: Observed) -> frozenset[str]:
    """Without those that the other op lacks, and without a tensor that is only there to be differentiated."""
    own, theirs = (catalogue.op_of(found.case).parameters.keys() for found in (seen, other))
    lacking = own - theirs
    tracked = {name for name, tensor in seen.case.tensors.items() if tensor.requires_grad}
    return frozenset(name for name in names - tracked if name.partition("=")[0] not in lacking)


def _choices_agree(new: Observed, old: Observed, ours: frozenset[str], theirs: frozenset[str]) -> bool:
    """Two modes of one op do if each case fails in the other's."""
    if ours == theirs:
        return True
    names = [{name.partition("=")[0] for name in own} for own in (ours, theirs)]
    if names[0] != names[1] or not is_one_call(new, old) or new.hangs or old.hangs:
        return False
    if not (new.needs.structure or new.dies or (new.values & old.values) - {PARTICULAR}):
        return False
    return all(
        seen.failure(carry.to_choices(seen.case, other.case)) for seen, other in ((new, old), (old, new))
    )


def _dtypes_agree(new: Observed, old: Observed) -> bool:
    """If one needs a dtype and the other none, the other must fail in that too."""
    plain, special = sorted((new, old), key=lambda seen: len(seen.needs.dtypes))
    if plain.needs.dtypes or not special.needs.dtypes or not is_one_call(new, old) or plain.hangs:
        return True
    return plain.strays or bool(plain.failure(carry.to_dtypes(plain.case, special.case)))


def _shared_needs(new: Observed, old: Observed) -> frozenset[str]:
    """What cures both when it is taken away. Empty too if one needs something that rules the other out."""
    ours, theirs = new.needs, old.needs
    if ours.structure != theirs.structure:
        return frozenset()
    choices, other_choices = _of_arguments(new, ours.choices, old), _of_arguments(old, theirs.choices, new)
    amounts, other_amounts = _of_arguments(new, ours.amounts, old), _of_arguments(old, theirs.amounts, new)
    if not (_nested(amounts, other_amounts) and _choices_agree(new, old, choices, other_choices)):
        return frozenset()
    values = _shared_values(new, old)
    if (new.values - {PARTICULAR}) and (old.values - {PARTICULAR}) and not values:
        return frozenset()
    shared = ours.structure | (choices & other_choices) | (amounts & other_amounts) | values
    shared |= ours.dtypes & theirs.dtypes
    return shared if shared and _dtypes_agree(new, old) else frozenset()


def _need_the_same(new: Observed, old: Observed) -> bool:
    """Or nothing."""
    ours, theirs = new.needs, old.needs
    amounts = _of_arguments(new, ours.amounts, old), _of_arguments(old, theirs.amounts, new)
    return ours.firm == theirs.firm and _nested(*amounts) and _nested(ours.dtypes, theirs.dtypes)


def _shared_values(new: Observed, old: Observed) -> frozenset[str]:
    if new.answer.kind == old.answer.kind == DROPS_NAN:
        return frozenset({"NaN"})
    return new.values & old.values


def _shared_sizes(new: Observed, old: Observed) -> frozenset[str]:
    """For two that need nothing else. A size alone says little, so other evidence must go with it."""
    if any(seen.needs.firm or seen.needs.amounts for seen in (new, old)):
        return frozenset()
    is_of_values = (new.values | old.values) - {PARTICULAR}
    return frozenset() if is_of_values else new.needs.sizes & old.needs.sizes


def _answers_agree(new: Observed, old: Observed) -> bool:
    return new.answer.agrees_with(old.answer)


def _same_slot(new: Observed, old: Observed) -> bool:
    slots = [seen.mismatch and seen.mismatch.slot for seen in (new, old)]
    return slots[0] == slots[1] or not all(isinstance(slot, str) for slot in slots)


def _answers_alike(ours: Result | None, theirs: Result | None) -> bool:
    return bool(ours and theirs and is_same_answer(ours, theirs))


# Findings of one op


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


def same_frame(new: Observed, old: Observed) -> str:
    if not (new.dies and new.symptom == old.symptom and new.frame and new.frame == old.frame):
        return ""
    if new.constraint != old.constraint or not _nested(new.needs.structure, old.needs.structure):
        return ""
    return f"They die in the same frame, {new.frame}."


def same_constraint(new: Observed, old: Observed) -> str:
    """What an invalid call leads to depends on what lies in memory."""
    if not new.constraint or new.constraint != old.constraint or new.needs.choices != old.needs.choices:
        return ""
    if new.is_steady and old.is_steady and new.needs.signs != old.needs.signs:
        return ""
    return f"{new.case.op} does not check the same constraint: {new.constraint}."


def same_function(new: Observed, old: Observed) -> str:
    if not (new.mismatch and old.mismatch and new.needs.structure == old.needs.structure):
        return ""
    ours, theirs = new.answer, old.answer
    functions = (ours.mistakes & theirs.mistakes) | (ours.constants & theirs.constants)
    if not functions and _is_alike(new, old) and _need_the_same(new, old) and not new.values | old.values:
        is_same_size = (new.needs.sizes, new.needs.dtypes) == (old.needs.sizes, old.needs.dtypes)
        functions = ours.patterns & theirs.patterns if is_same_size else functions
    if not functions:
        return ""
    return f"The wrong answer is the same function of the input: {min(functions)}."


def same_cure(new: Observed, old: Observed) -> str:
    if not _is_alike(new, old) or new.constraint or old.constraint:
        return ""
    if (new.dies or new.hangs) and new.is_in_backward != old.is_in_backward:
        return ""
    if not (shared := _shared_needs(new, old)) or (new.frame and old.frame and new.frame != old.frame):
        return ""
    if not (_answers_agree(new, old) and (_same_slot(new, old) or shared - new.needs.dtypes)):
        return ""
    return f"They fail alike, and are both cured by taking away {_listed(shared)}."


def same_in_other_dtype(new: Observed, old: Observed) -> str:
    """For two that need nothing but their dtypes."""
    ours, theirs = new.needs, old.needs
    if not _is_alike(new, old) or ours.dtypes == theirs.dtypes or new.hangs or not _same_slot(new, old):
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
    if _is_alike(new, old) or new.hangs or old.hangs or new.constraint != old.constraint:
        return ""
    if not (shared := _shared_needs(new, old) or _shared_sizes(new, old)):
        return ""
    there = old.failure(carry.to_form(new.case, old.case))
    # Stray memory does not show in every call.
    if not there and not (new.strays or old.strays):
        return ""
    back = new.failure(carry.to_form(old.case, new.case))
    if not (there and back) and not ((there and old.strays) or (back and new.strays)):
        return ""
    return f"Both need {_listed(shared)}, and with the same inputs it {old.symptom} and {new.symptom}."


def same_variation(new: Observed, old: Observed) -> str:
    """A result that varies may be wrong, or right, by chance."""
    varying, other = sorted((new, old), key=lambda seen: seen.symptom.effect != "varies")
    if varying.symptom.effect != "varies" or not _need_the_same(new, old) or not _same_slot(new, old):
        return ""
    if other.symptom.of_any_check() != varying.symptom.of_any_check():
        return ""
    if not (other.symptom.effect == "varies" or varying.failure(carry.to_form(other.case, varying.case))):
        return ""
    return f"The same {varying.symptom.subject} varies from call to call in both, and they need the same."


def same_stray_access(new: Observed, old: Observed) -> str:
    """Where an access out of bounds lands depends on the sizes."""
    straying, other = sorted((new, old), key=lambda seen: not seen.damages_memory)
    if not straying.damages_memory or new.is_in_backward != old.is_in_backward or new.constraint:
        return ""
    if not new.needs.structure or not _need_the_same(new, old) or (other.dies and new.frame != old.frame):
        return ""
    if not (other.strays or other.answer.is_of_layout):
        return ""
    return f"Both need {_listed(new.needs.firm)}, with which {new.case.op} misses its elements in memory."


def same_overflow(new: Observed, old: Observed) -> str:
    """A formula that overflows spoils its gradient too."""
    if not all(seen.symptom.effect == "wrong" for seen in (new, old)) or _is_alike(new, old):
        return ""
    if not _nested(new.needs.firm, old.needs.firm) or not (values := new.values & old.values - {PARTICULAR}):
        return ""
    if not new.answer.kind == old.answer.kind == NOT_FINITE:
        return ""
    return f"The result and the gradient are both NaN or infinite for {_listed(values)}, and right without."


def same_damage(new: Observed, old: Observed) -> str:
    """For one that does not come each time, and so has no trigger of its own."""
    if new.is_steady or not (new.strays and old.strays and old.is_steady) or not old.needs.firm:
        return ""
    calls = (new.case, *new.finding.sequence.before)
    if not any(call.op == old.case.op and old.is_triggered_by(call) for call in calls):
        return ""
    return f"It has a call with {_listed(old.needs.firm)}, with which {old.case.op} touches stray memory."


def same_in_other_mode(new: Observed, old: Observed) -> str:
    if not _is_alike(new, old) or new.hangs or new.needs.structure != old.needs.structure:
        return ""
    if not (there := old.failure(new.case)) or not (back := new.failure(old.case)):
        return ""
    if not (_answers_alike(there, new.result) and _answers_alike(back, old.result)):
        return ""
    return f"Each case fails alike on {old.finding.target.kind} and on {new.finding.target.kind}."


# Findings of two ops


def _call_of(caller: Observed, callee: Observed) -> str:
    """What `callee` consists of, if `caller` runs all of it."""
    if not (caller.could_reach(callee) and callee.needs.structure <= caller.needs.structure):
        return ""
    (operators, functions), (inner_operators, inner_functions) = caller.callees, callee.callees
    if callee.finding.target.kernel:
        return _listed(inner_functions) if inner_functions and inner_functions <= functions else ""
    return _listed(inner_operators) if inner_operators and inner_operators <= operators else ""


def same_callee(new: Observed, old: Observed) -> str:
    """A composite op calls the broken one, or a backward pass calls the broken forward."""
    ours, theirs = (seen.symptom.of_any_result() for seen in (new, old))
    if ours != theirs and not (
        ours.is_of_a_result and (ours.effect, ours.aspect) == (theirs.effect, theirs.aspect)
    ):
        return ""
    if new.case.op == old.case.op and new.is_in_backward == old.is_in_backward:
        return ""
    if not _nested(new.needs.structure, old.needs.structure) or new.constraint != old.constraint or new.hangs:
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
        return f"Both run {called}, and fail with {_listed(sizes)}." if sizes and is_masked else ""
    shared = _shared_needs(new, old) - {PARTICULAR} or _shared_sizes(new, old) - {HIGH_RANK}
    if not (shared or new.symptom.message or new.constraint) or not _answers_agree(new, old):
        return ""
    return f"Both run {called}, and fail alike" + (f" with {_listed(shared)}." if shared else ".")


def _is_called(new: Observed, old: Observed) -> str:
    return why if (why := same_callee(new, old)) and _call_of(old, new) else ""


def _wrong_elements(seen: Observed, cases: Sequence[Case | None]) -> Array | None:
    """Where any of the cases fails as `seen` does, which all have one structure. None if none does."""
    causes = [result.failure.cause for result in map(seen.failure, cases) if result]
    masks = [cause.wrong for cause in causes if isinstance(cause, Mismatch) and cause.wrong is not None]
    if masks and all(mask.shape == masks[0].shape for mask in masks):
        return np.asarray(np.any(masks, 0))
    return np.ones(0, bool) if causes else None


def _fails_there_too(seen: Observed, other: Observed) -> bool:
    """At the same elements, if the two results have the same shape."""
    cases = [seen.case] if seen.values or not seen.mismatch else carry.to_varied_values(seen.case)
    theirs = _wrong_elements(other, [carry.to_op(case, other.case) for case in cases])
    if theirs is None or (ours := _wrong_elements(seen, cases)) is None:
        return False
    return ours.shape != theirs.shape or bool((ours == theirs).all())


def _is_cured_there_too(seen: Observed, other: Observed) -> bool:
    """Whether all that cures one op cures the other, and there is such a thing."""
    moved = ((case, carry.to_op(case, other.case)) for case in seen.neighbours)
    cures = [there for case, there in moved if there and seen.passes(case)]
    return bool(cures) and not any(map(other.failure, cures))


def same_in_other_op(new: Observed, old: Observed) -> str:
    """Ops that share code which cannot be seen from outside, such as a loop over the elements."""
    ours, theirs = new.needs, old.needs
    if new.symptom != old.symptom or (ours.firm, ours.dtypes) != (theirs.firm, theirs.dtypes):
        return ""
    if new.is_slow or new.hangs or new.dies or new.constraint or ours.sizes != theirs.sizes:
        return ""
    if len(new.case.tensors) != len(old.case.tensors) or new.frame != old.frame:
        return ""
    if new.finding.target.kernel and not new.callees[1] & old.callees[1]:
        return ""
    functions = new.answer.functions & old.answer.functions
    # A maximum may be one of its inputs, whatever the mistake.
    has_own = any(seen.answer.mistakes or (seen.answer.patterns and ours.sizes) for seen in (new, old))
    if not _answers_agree(new, old) or (has_own and not functions):
        return ""
    # Unrelated formulas overflow, or lose a NaN, at the same values.
    is_structural = (ours.structure or ours.sizes) and not (new.values | old.values) - {PARTICULAR}
    is_related = new.finding.family == old.finding.family or new.finding.target.kernel
    if not (functions and (is_structural or is_related)) and not (is_structural and is_related):
        return ""
    if not (is_structural or new.callees[1] & old.callees[1]):
        return ""
    pairs = (new, old), (old, new)
    if not (all(starmap(_fails_there_too, pairs)) and all(starmap(_is_cured_there_too, pairs))):
        return ""
    how = f": {min(functions)}." if functions else "."
    return f"With each other's inputs the ops fail at the same elements, and the same changes cure them{how}"


def same_in_many_ops(new: Observed, old: Observed) -> str:
    """A few ops may each have been written with one mistake. More are likely to share its code."""
    ours, theirs = new.needs, old.needs
    if not (new.symptom.effect == old.symptom.effect == "wrong") or new.is_slow or new.finding.target.kernel:
        return ""
    if (ours.structure, ours.dtypes) != (theirs.structure, theirs.dtypes) or ours.choices or theirs.choices:
        return ""
    if not (mistakes := new.answer.mistakes & old.answer.mistakes) or len(new.witnesses) < _LEAST_WITNESSES:
        return ""
    if len(ops := new.witnesses & old.witnesses) < _LEAST_WITNESSES:
        return ""
    return f"With the inputs of either, {len(ops)} ops make the same mistake: {min(mistakes)}."


def same_arguments(new: Observed, old: Observed) -> str:
    """One algorithm for one, two and three axes, which cannot take each other's inputs."""
    ours, theirs = new.needs, old.needs
    if new.symptom != old.symptom or new.finding.family != old.finding.family or new.finding.target.kernel:
        return ""
    names = [frozenset(catalogue.op_of(seen.case).parameters) for seen in (new, old)]
    if not _nested(*names) or new.constraint != old.constraint or ours.structure != theirs.structure:
        return ""
    if (ours.choices, ours.amounts, ours.dtypes) != (theirs.choices, theirs.amounts, theirs.dtypes):
        return ""
    if new.is_in_backward != old.is_in_backward or carry.to_op(new.case, old.case) or not new.mismatch:
        return ""
    if constants := new.answer.constants & old.answer.constants:
        return f"The ops take the same arguments, and in both {min(constants)}."
    arguments = ours.choices | ours.amounts
    if len(arguments) + bool(new.constraint) < _LEAST_ARGUMENTS or new.values != old.values:
        return ""
    if not _answers_agree(new, old):
        return ""
    return f"The ops take the same arguments, and fail alike with {_listed(ours.firm | arguments)}."


_OF_ONE_OP: tuple[Rule, ...] = (
    same_assertion,
    same_frame,
    same_constraint,
    same_function,
    same_cure,
    same_in_other_dtype,
    same_in_other_form,
    same_variation,
    same_stray_access,
    same_overflow,
    same_callee,
)
_OF_AN_UNSTEADY_ONE: tuple[Rule, ...] = (same_frame, same_constraint, same_damage)
_OF_TWO_OPS: tuple[Rule, ...] = (same_in_many_ops, same_callee, same_in_other_op, same_arguments)


def is_one_call(new: Observed, old: Observed) -> bool:
    return new.finding.identity.signature[:2] == old.finding.identity.signature[:2]


def _rules(new: Observed, old: Observed) -> tuple[Rule, ...]:
    ours, theirs = new.finding.target.kind, old.finding.target.kind
    if not (new.is_steady and old.is_steady):
        return _OF_AN_UNSTEADY_ONE if is_one_call(new, old) else ()
    if is_one_call(new, old):
        return _OF_ONE_OP
    if (ours.mode, ours.device) == (theirs.mode, theirs.device):
        return () if new.case.is_graph or old.case.is_graph else _OF_TWO_OPS
    return (same_in_other_mode,) if (new.case.op, ours.kernel) == (old.case.op, theirs.kernel) else ()


def evidence(new: Observed, old: Observed, has_group: bool = False) -> str:
    """For two findings of one framework or file of kernels. A bug that is gone accounts for nothing.

    If `new` has a group already, evidence would join two. A composite op may call two broken ones, so there
    only that of one op counts, or of very many, or that `new` is the one that is called.
    """
    rules = _rules(new, old)
    if has_group and not is_one_call(new, old):
        rules = (same_in_many_ops, _is_called) if rules is _OF_TWO_OPS else ()
    why = next(filter(None, (rule(new, old) for rule in rules)), "")
    return why if why and old.still_fails else ""
