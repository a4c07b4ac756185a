"""The loop that shrinks a failing call or graph: passes offer cases, and a predicate takes some."""

from collections.abc import Callable, Iterable, Sequence

from fuzzops.checks.result import Result
from fuzzops.core.case import Case
from fuzzops.shrink.fingerprint import fingerprint

Candidates = Callable[[Case], Iterable[Case]]
"""Cases that are simpler than the given one. They need not be valid."""
Pass = Callable[["Loop"], None]
"""Hands candidates to `Loop.attempt`."""


class _Stopped(Exception):
    pass


class Loop:
    def __init__(
        self,
        start: Result,
        still_fails: Callable[[Case, Result], Result | None],
        must_stop: Callable[[], bool],
        is_worth_trying: Callable[[Case, Result], bool] = lambda case, best: True,
        tries_other_values: bool = True,
    ) -> None:
        """Both predicates get a candidate and the best failure so far.

        `still_fails` runs it, at most once, and returns its result if that is to be the best.
        A candidate that is not worth trying now may be so later.
        Without `tries_other_values`, one that differs from an earlier one only in its values is not run.
        """
        self.best = start
        self._still_fails, self._must_stop, self._is_worth_trying = still_fails, must_stop, is_worth_trying
        self._tries_other_values = tries_other_values
        self._tried: set[bytes] = set()

    def attempt(self, case: Case) -> bool:
        """Whether `case` has become the best."""
        if self._must_stop():
            raise _Stopped
        key = fingerprint(case, self._tries_other_values)
        if key in self._tried or not self._is_worth_trying(case, self.best):
            return False
        self._tried.add(key)
        result = self._still_fails(case, self.best)
        self.best = result or self.best
        return bool(result)

    def shrink(self, passes: Sequence[Pass], first: Pass = lambda loop: None) -> bool:
        """Runs `first` once, and then the passes in turn until none helps. False if it was stopped."""
        try:
            first(self)
            before = None
            while before is not self.best:
                before = self.best
                for shrink_pass in passes:
                    shrink_pass(self)
        except _Stopped:
            return False
        return True


def repeated(candidates: Candidates) -> Pass:
    """The pass that takes the first candidate which still fails, and starts again from that."""

    def shrink_pass(loop: Loop) -> None:
        while any(map(loop.attempt, candidates(loop.best.case))):
            pass

    return shrink_pass
