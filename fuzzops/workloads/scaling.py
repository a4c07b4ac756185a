"""Smaller versions of a call. Nothing here knows an op, so each is a guess for its reference to judge."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from fuzzops.core import catalogue
from fuzzops.workloads.plan import Plan

_SHORTEST, _MOST_LENGTHS = 2, 64
# Of one axis to another that it is tied to: the four gates of an LSTM, for a state that is projected to half.
_LARGEST_MULTIPLE = 8
# Which axes of the largest tensor may be cut. Channels are often tied to a number of groups,
# and the sides of an image to those of a gradient.
_CHOICES: tuple[Callable[[int], bool], ...] = (
    lambda _: True,
    lambda axis: axis != 1,
    lambda axis: axis < 2,
    lambda axis: not axis,
)


def _resized(plan: Plan, lengths: Mapping[int, int]) -> Plan:
    blanks = plan.blanks.items()
    return plan.changed({name: b.resized(tuple(lengths.get(n, n) for n in b.shape)) for name, b in blanks})


def _lengths(plan: Plan, most: int, may_cut: Callable[[int], bool]) -> dict[int, int] | None:
    """Axes of one length stay so. The batch goes first, and then whichever axis is the longest."""
    lengths: dict[int, int] = {}
    while (smaller := _resized(plan, lengths)).largest > most:
        name, now = max(smaller.blanks.items(), key=lambda pair: pair[1].size)
        axes = [axis for axis, length in enumerate(now.shape) if may_cut(axis) and length > _SHORTEST]
        if not axes or len(lengths) > _MOST_LENGTHS:
            return None
        is_batch = axes[0] == 0 and name == next(iter(plan.blanks))
        axis = 0 if is_batch else max(axes, key=now.shape.__getitem__)
        lengths[plan.blanks[name].shape[axis]] = (now.shape[axis] + 1) // 2
    return lengths


def _in_proportion(plan: Plan, most: int) -> dict[int, int] | None:
    """The longest axes are halved together, so one that is a multiple of another stays so."""
    lengths = {n: n for blank in plan.blanks.values() for n in blank.shape}
    while _resized(plan, lengths).largest > most:
        even = {old: new for old, new in lengths.items() if new % 2 == 0 and new > _SHORTEST}
        if not even:
            return None
        longest = max(even.values())
        lengths |= {old: new // 2 for old, new in even.items() if new * _LARGEST_MULTIPLE >= longest}
    return lengths


def _followed(plan: Plan, lengths: Mapping[int, int]) -> Iterator[dict[str, Any]]:
    """Arguments that may name the lengths: as they are, changed with them, or with one to be inferred."""
    parameters = catalogue.ops()[plan.op].parameters

    def new(value: Any) -> Any:
        return tuple(map(new, value)) if isinstance(value, tuple) else lengths.get(value, value)

    changes = {
        name: changed
        for name, value in plan.args.items()
        if type(value) in (int, tuple) and not parameters[name].role and (changed := new(value)) != value
    }
    yield {}
    if changes:
        yield changes
    if (shape := changes.get("shape", plan.args.get("shape"))) and plan.blanks:
        longest = shape.index(max(shape))
        yield {"shape": tuple(-1 if axis == longest else n for axis, n in enumerate(shape))}
        yield {"shape": (1,) * (len(shape) - 1) + (-1,)}


def smaller(plan: Plan, most: int) -> Iterator[Plan]:
    """Those whose inputs have at most so many elements each, the most like the call first."""
    found = (*(_lengths(plan, most, may_cut) for may_cut in _CHOICES), _in_proportion(plan, most))
    for lengths in {
        tuple(candidate.items()): candidate for candidate in found if candidate is not None
    }.values():
        yield from (_resized(plan, lengths).changed(changes) for changes in _followed(plan, lengths))
