"""Finds the compiler pass with which a failure begins, for a mode and for a saved model."""

from bisect import bisect_left
from collections.abc import Callable, Sequence


def first_failing_pass(passes: Sequence[str], fails_with_first: Callable[[int], bool]) -> str:
    """The last of the shortest run of `passes` that still fails. Empty if it fails without any.

    It is known to fail with them all. Each try is a compilation, so none is made twice.
    """
    if not passes or fails_with_first(0):
        return ""
    return passes[bisect_left(range(1, len(passes)), True, key=fails_with_first)]
