"""Checks one call of a workload on some targets, for a run and for `fuzzops bench` alike."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from fuzzops.core.case import Case
from fuzzops.core.target import Target
from fuzzops.core.tensor import MAX_ELEMENTS
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate import workload_cases
from fuzzops.workloads import values
from fuzzops.workloads.plan import Plan
from fuzzops.workloads.reading import Ban, Entry, banned


class Attempt(NamedTuple):
    """The call with one choice of values."""

    case: Case
    scaled: str
    """The smaller call that stands in its place, if one does."""
    largest: int
    """The elements of the largest input."""
    runs: dict[Target, Case]
    """The case in the form that each target can run."""
    gaps: dict[Target, str]
    """Why each of the other targets cannot."""


def disabled_on(
    bans: Sequence[Ban], entry: Entry | None, live_targets: Sequence[LiveTarget]
) -> dict[Target, str]:
    """The targets on which the user has turned the call off, each with the reason."""
    return {
        live_target.target: reason
        for live_target in live_targets
        if entry and (reason := banned(bans, entry, live_target.target))
    }


class CallCheck:
    """Where no bound decides, other values are tried."""

    def __init__(
        self,
        call: Plan | Case,
        live_targets: Sequence[LiveTarget],
        executor: Executor,
        backward: bool,
        most_elements: int = MAX_ELEMENTS,
        seed: Sequence[int] = (),
    ) -> None:
        """A `Case` has its values already, and so only one attempt."""
        self._call, self._executor, self._backward = call, executor, backward
        self._most_elements, self._seed = most_elements, seed
        self._live_targets = self._undecided = live_targets
        self._style, self._styles = 0, values.STYLES if isinstance(call, Plan) else 1

    @property
    def is_over(self) -> bool:
        return not self._undecided or self._style >= self._styles

    def _with_values(self, style: int) -> tuple[Case, str, int]:
        if isinstance(call := self._call, Case):
            return call, "", max((tensor.size for tensor in call.tensors.values()), default=0)
        rng = np.random.default_rng([*self._seed, style])
        plan, case = workload_cases.fit(call, self._most_elements, self._executor, rng, self._backward, style)
        return case, "" if plan is call else str(plan), plan.largest

    def next_attempt(self, edit: Callable[[Case], Case] | None = None) -> Attempt:
        """It is the last, unless `retry_on` follows. Raises `Invalid` and `MemoryError`."""
        live_targets, self._undecided = self._undecided, ()
        case, scaled, largest = self._with_values(self._style)
        self._style += 1
        attempt = Attempt(edit(case) if edit else case, scaled, largest, {}, {})
        for live_target in live_targets:
            own, gap = workload_cases.suited(attempt.case, live_target)
            if gap:
                attempt.gaps[live_target.target] = gap
            else:
                attempt.runs[live_target.target] = own
        return attempt

    def retry_on(self, undecided: Collection[Target]) -> None:
        """The last attempt was inconclusive on these."""
        self._undecided = [
            live_target for live_target in self._live_targets if live_target.target in undecided
        ]
