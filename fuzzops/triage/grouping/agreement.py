"""What two findings have in common, for the rules to go by."""

from collections.abc import Callable, Iterable

from fuzzops.core import catalogue
from fuzzops.core.op import Parameter
from fuzzops.triage.grouping import carry
from fuzzops.triage.grouping.answers import DROPS_NAN, NOT_FINITE
from fuzzops.triage.grouping.needs import (
    A_VIEW,
    HALF_PRECISION,
    INFINITY,
    MANY_ELEMENTS,
    NAN,
    NEAR_ZERO,
    PARTICULAR,
)
from fuzzops.triage.grouping.observed import Observed

Rule = Callable[[Observed, Observed], str]
"""Takes the new finding and a known one. Returns what was seen, as a sentence, or nothing."""


def listed(names: Iterable[str]) -> str:
    return " and ".join(sorted(names))


def nested(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return ours <= theirs or theirs <= ours


def is_one_call(new: Observed, old: Observed) -> bool:
    return new.finding.identity.signature[:2] == old.finding.identity.signature[:2]


def is_alike(new: Observed, old: Observed) -> bool:
    return new.symptom.of_any_result() == old.symptom.of_any_result()


def _of_arguments(seen: Observed, names: frozenset[str], other: Observed) -> frozenset[str]:
    """Without those that the other op lacks, and without a tensor that is only there to be differentiated."""
    own, theirs = (catalogue.op_of(found.case).parameters.keys() for found in (seen, other))
    lacking = own - theirs
    tracked = {name for name, tensor in seen.case.tensors.items() if tensor.requires_grad}
    return frozenset(name for name in names - tracked if name.partition("=")[0] not in lacking)


def numbers(seen: Observed) -> frozenset[str]:
    """Its amounts that are arguments and no tensors."""
    return (seen.needs.amounts & seen.case.args.keys()) - seen.case.tensors.keys()


def modes_differ(new: Observed, old: Observed) -> bool:
    """For two of one op: whether an argument that names a mode names another in each."""
    return any(type(mode) is str and mode != old.case.args.get(name) for name, mode in new.case.args.items())


def _choices_agree(new: Observed, old: Observed, ours: frozenset[str], theirs: frozenset[str]) -> bool:
    """Two modes of one op do if each case fails in the other's."""
    if ours == theirs:
        return True
    names = [{name.partition("=")[0] for name in own} for own in (ours, theirs)]
    if names[0] != names[1] or not is_one_call(new, old) or new.hangs or old.hangs:
        return False
    is_specific = ours & theirs or len(numbers(new) & numbers(old)) > 1
    if not (is_specific or new.needs.structure or new.dies or (new.values & old.values) - {PARTICULAR}):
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


def _shared_values(new: Observed, old: Observed) -> frozenset[str]:
    if new.answer.kind == old.answer.kind == DROPS_NAN:
        return frozenset({"NaN"})
    # Particular values may be those with which something comes to zero on the way.
    if {new.values, old.values} == {frozenset({PARTICULAR}), frozenset({NEAR_ZERO})} and is_one_call(
        new, old
    ):
        is_alike_wrong = new.answer.kind == NOT_FINITE or new.answer.patterns & old.answer.patterns
        return frozenset({PARTICULAR} if is_alike_wrong else ())
    return new.values & old.values


def _is_real(parameter: Parameter) -> bool:
    return parameter.role == "scalar" or type(parameter.default) is float


def shared_numbers(new: Observed, old: Observed) -> frozenset[str]:
    """The real numbers, such as a scale, that both need away from their defaults. Few bugs need one."""
    if new.needs.dtypes != old.needs.dtypes or (new.values | old.values) & {NAN, INFINITY}:
        return frozenset()
    names = new.needs.amounts & old.needs.amounts
    parameters = catalogue.op_of(new.case).parameters
    return frozenset(
        name for name in names if name in parameters and _is_real(parameters[name]) and is_one_call(new, old)
    )


def _differ_in_order(new: Observed, old: Observed) -> bool:
    """For two long sums in half precision: whether one needs a view only to change the order of adding."""
    ours, theirs = new.needs, old.needs
    if not is_one_call(new, old) or ours.coarse_structure ^ theirs.coarse_structure != {A_VIEW}:
        return False
    is_long = HALF_PRECISION in ours.dtypes & theirs.dtypes and MANY_ELEMENTS in ours.sizes & theirs.sizes
    return is_long and all(seen.mismatch and not seen.answer.is_of_layout for seen in (new, old))


def shared_needs(new: Observed, old: Observed) -> frozenset[str]:
    """What cures both when it is taken away. Empty too if one needs something that rules the other out."""
    ours, theirs = new.needs, old.needs
    differing = ours.structure ^ theirs.structure
    is_promoted = differing == {"mixed dtypes"} and shared_numbers(new, old)
    if differing and not (is_promoted or _differ_in_order(new, old)):
        return frozenset()
    choices, other_choices = _of_arguments(new, ours.choices, old), _of_arguments(old, theirs.choices, new)
    amounts, other_amounts = _of_arguments(new, ours.amounts, old), _of_arguments(old, theirs.amounts, new)
    has_flag = any(isinstance(new.case.args.get(name), bool) for name in choices & other_choices)
    if not (
        (has_flag or nested(amounts, other_amounts)) and _choices_agree(new, old, choices, other_choices)
    ):
        return frozenset()
    values = _shared_values(new, old)
    if (new.values - {PARTICULAR}) and (old.values - {PARTICULAR}) and not values:
        return frozenset()
    shared = (
        (ours.structure & theirs.structure) | (choices & other_choices) | (amounts & other_amounts) | values
    )
    shared |= ours.dtypes & theirs.dtypes
    return shared if shared and _dtypes_agree(new, old) else frozenset()


def need_the_same(new: Observed, old: Observed) -> bool:
    """Or nothing."""
    ours, theirs = new.needs, old.needs
    amounts = _of_arguments(new, ours.amounts, old), _of_arguments(old, theirs.amounts, new)
    return ours.firm == theirs.firm and nested(*amounts) and nested(ours.dtypes, theirs.dtypes)


def shared_sizes(new: Observed, old: Observed) -> frozenset[str]:
    """For two that need nothing else. A size alone says little, so other evidence must go with it."""
    if any(seen.needs.firm or seen.needs.amounts for seen in (new, old)):
        return frozenset()
    is_of_values = (new.values | old.values) - {PARTICULAR}
    return frozenset() if is_of_values else new.needs.sizes & old.needs.sizes


def answers_agree(new: Observed, old: Observed) -> bool:
    return new.answer.agrees_with(old.answer)


def same_slot(new: Observed, old: Observed) -> bool:
    slots = [seen.mismatch and seen.mismatch.slot for seen in (new, old)]
    return slots[0] == slots[1] or not all(isinstance(slot, str) for slot in slots)
