"""How `groups.py` scores what it has seen."""

from collections.abc import Collection, Iterable, Sequence, Set
from typing import TypeVar

T = TypeVar("T")

ONE, NEW, NOT_FOUND, HIDDEN, FIRST_NOT_FOUND = "one", "new", "not found", "hidden", "first not found"


def ops_of_run(ops: Sequence[T], number: int, runs: int) -> Sequence[T]:
    """A run's own share of a bug's ops, and that of the run before."""
    start, stop = (-(-len(ops) * share // runs) for share in (max(number - 1, 0), number + 1))
    return ops[min(start, stop - 1) : stop]


def outcome_of_bug(groups: Iterable[Set[str]], caused: Set[str], stock: Set[str], red_runs: int) -> str:
    """`groups` hold ids of findings. Those that are neither `caused` by the plant nor `stock` had no case."""
    own = [group for group in groups if group & caused]
    if not caused:
        return NOT_FOUND
    if any(group & stock for group in own):
        return "in a stock group"
    if len(own) != 1:
        return "several groups" if own else "not stored"
    if red_runs != 1:
        return "red again" if red_runs else "never red"
    return ONE


def share(outcomes: Collection[str], success: str, left_out: Collection[str] = ()) -> float | None:
    counted = [outcome for outcome in outcomes if outcome not in left_out]
    return round(counted.count(success) / len(counted), 3) if counted else None
