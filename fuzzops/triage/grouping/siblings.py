"""The rules for ops that share code which cannot be seen from outside, such as a loop over the elements."""

from collections.abc import Sequence
from itertools import starmap

import numpy as np

from fuzzops.checks.verdict import Mismatch
from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.dtypes import Array
from fuzzops.triage.grouping import carry
from fuzzops.triage.grouping.agreement import answers_agree, listed, nested
from fuzzops.triage.grouping.needs import PARTICULAR
from fuzzops.triage.grouping.observed import Observed

# Related ops may each have a bug of their own with one argument, but hardly with the same two.
_LEAST_ARGUMENTS = 2
# Of the ops that make the mistake with the inputs of each, and with those of both. Some are right by chance.
_LEAST_WITNESSES, _LEAST_COMMON_WITNESSES = 4, 2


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
    if not answers_agree(new, old) or (has_own and not functions):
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
    if not (mistakes := new.answer.mistakes & old.answer.mistakes - new.answer.ignored):
        return ""
    if not all(seen.is_mistaken_in(seen.case.op) for seen in (new, old)):
        return ""
    # To ask every op takes long.
    if not (new.is_mistaken_in(old.case.op) or old.is_mistaken_in(new.case.op)):
        return ""
    if len(new.witnesses) < _LEAST_WITNESSES:
        return ""
    if len(old.witnesses) < _LEAST_WITNESSES or len(new.witnesses & old.witnesses) < _LEAST_COMMON_WITNESSES:
        return ""
    return (
        f"With their inputs, {len(new.witnesses | old.witnesses)} ops make the same mistake: {min(mistakes)}."
    )


def same_arguments(new: Observed, old: Observed) -> str:
    """One algorithm for one, two and three axes, which cannot take each other's inputs."""
    ours, theirs = new.needs, old.needs
    if new.symptom != old.symptom or new.finding.family != old.finding.family or new.finding.target.kernel:
        return ""
    names = [frozenset(catalogue.op_of(seen.case).parameters) for seen in (new, old)]
    if not nested(*names) or new.constraint != old.constraint or ours.structure != theirs.structure:
        return ""
    if (ours.choices, ours.amounts, ours.dtypes) != (theirs.choices, theirs.amounts, theirs.dtypes):
        return ""
    if len(new.case.tensors) != len(old.case.tensors):
        return ""
    if new.is_in_backward != old.is_in_backward or carry.to_op(new.case, old.case) or not new.mismatch:
        return ""
    if new.values and (constants := new.answer.constants & old.answer.constants):
        return f"The ops take the same arguments, and in both {min(constants)}."
    arguments = ours.choices | ours.amounts
    if len(arguments) + bool(new.constraint) < _LEAST_ARGUMENTS or new.values != old.values:
        return ""
    if not answers_agree(new, old):
        return ""
    return f"The ops take the same arguments, and fail alike with {listed(ours.firm | arguments)}."
