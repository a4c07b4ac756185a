"""Shrinks a failing case, and takes a trigger away from one.

It works on the concrete case, so it does not matter where the case came from. A candidate is taken
only if it is valid, fails with the same signature, and has no feature that the case had not. So
shrinking cannot slide into another bug by bringing in that bug's trigger.
"""

import hashlib
import itertools
import operator
from collections.abc import Callable, Collection, Iterator

import numpy as np

from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.features import features, without_gradients
from fuzzops.core.probes import HUGE
from fuzzops.reference.expectation import is_valid, is_well_typed
from fuzzops.shrink import shape_arguments
from fuzzops.shrink.arguments import (
    all_defaults,
    default_arguments,
    defaults_with_shapes,
    earlier_gradient,
    fewer_gradients,
    fewer_seeded,
    no_guard,
    ordinary_values,
    simpler_layouts,
    simpler_probe,
    simpler_upstream,
    smaller_arguments,
)
from fuzzops.shrink.compile_budget import CompileBudget
from fuzzops.shrink.compile_options import simpler_compile_options
from fuzzops.shrink.dtypes import simpler_dtypes
from fuzzops.shrink.shapes import all_cut, fewer_axes, merged_axes, one_cut, ordinary_shapes
from fuzzops.shrink.values import all_plain, generic, simpler_values

Reduction = Callable[[Case], Iterator[Case]]

_MOST_RUNS = 2500
_RUNS_PER_HANG, _RUNS_PER_HUGE_CASE = 40, 200
_ELEMENTS_PER_RUN = 2**17
# The boldest first: each step that still crashes costs a worker.
_REDUCTIONS: tuple[Reduction, ...] = (
    simpler_probe,
    no_guard,
    fewer_gradients,
    fewer_seeded,
    simpler_compile_options,
    all_defaults,
    simpler_layouts,
    # Ahead of the sizes: a narrower dtype has longer vectors, and may need more elements to fail.
    simpler_dtypes,
    all_cut,
    shape_arguments.all_ones,
    default_arguments,
    simpler_upstream,
    one_cut,
    fewer_axes,
    smaller_arguments,
    merged_axes,
    shape_arguments.cut_with_sizes,
    ordinary_values,
    defaults_with_shapes,
    earlier_gradient,
)
# The gentlest first: what is left should show any other bug that the case has.
_REMOVALS: tuple[Reduction, ...] = (
    ordinary_values,
    simpler_layouts,
    simpler_probe,
    no_guard,
    fewer_seeded,
    fewer_gradients,
    simpler_compile_options,
    default_arguments,
    simpler_dtypes,
    ordinary_shapes,
    smaller_arguments,
    merged_axes,
    all_cut,
)


class _Halt(Exception):
    pass


class Shrinker:
    def __init__(
        self,
        result: Result,
        run: Callable[[Case], Result],
        out_of_time: Callable[[], bool],
        shunned: Collection[frozenset[str]] = (),
        compile_budget: CompileBudget | None = None,
    ) -> None:
        """Cases that have one of the `shunned` triggers are another bug's, and are not tried."""
        self.best = result
        self._run, self._out_of_time, self._shunned = run, out_of_time, shunned
        self._compile_budget, self._features = compile_budget, features(result.case)
        self._tried: set[bytes] = set()
        self._runs = 0
        self._error_ratio = result.failure.error_ratio

    def _attempt(self, case: Case, must_lose_feature: bool = False) -> bool:
        if self._out_of_time() or self._runs >= _MOST_RUNS:
            raise _Halt
        fingerprint = _fingerprint(case)
        if fingerprint in self._tried or not is_well_typed(case) or not _keeps_ties(case, self.best.case):
            return False
        found = features(case)
        if not without_gradients(found) <= self._features or (must_lose_feature and found >= self._features):
            return False
        if self._compile_budget and not self._compile_budget.allows(case, self.best.case):
            return False
        self._tried.add(fingerprint)
        if any(trigger <= found for trigger in self._shunned) or not is_valid(case):
            return False
        result = self._run(case)
        self._runs += _RUNS_PER_HANG if result.verdict.failure and result.failure.hangs else 1
        self._runs += _RUNS_PER_HUGE_CASE if case.probe == HUGE else case.elements // _ELEMENTS_PER_RUN
        fails = self._is_as_bad(result)
        if self._compile_budget:
            self._compile_budget.record(case, self.best.case, fails)
        if fails:
            self._error_ratio = max(self._error_ratio, result.failure.error_ratio)
            self.best, self._features = result, found
        return fails

    def _is_as_bad(self, result: Result) -> bool:
        """A gross error stays gross: one that is barely past its bound would convince nobody."""
        if result.signature != self.best.signature:
            return False
        new, old = result.failure, self.best.failure
        return new.inexact <= old.inexact and new.error_ratio >= 0.8 * self._error_ratio

    def shrink(self) -> bool:
        """Whether it came to an end before time ran out. Either way `best` is the smallest failure."""
        try:
            with np.errstate(all="ignore"):
                # Plain values make coincidences, which would hold on to structure that a wrong result does
                # not need. A crash has no such trouble, and is spared many steps.
                if self.best.failure.costs_a_worker:
                    any(map(self._attempt, all_plain(self.best.case)))
                else:
                    self._attempt(generic(self.best.case))
                before = None
                while before is not self.best:
                    before = self.best
                    for reduction in _REDUCTIONS:
                        while any(map(self._attempt, reduction(self.best.case))):
                            pass
                    any(self._attempt(case, True) for case in shape_arguments.grown(self.best.case))
                    simpler_values(self.best.case, self._attempt)
        except _Halt:
            return self._runs >= _MOST_RUNS
        return True


def _keeps_ties(case: Case, before: Case) -> bool:
    """Whether the lengths and ranks that were equal still are.

    A NumPy reference broadcasts what its op's strategy would never draw, and so rejects too little.
    """
    if catalogue.op_of(case).in_balls:
        return True
    pairs = [(before.tensors[n].shape, t.shape) for n, t in case.tensors.items() if n in before.tensors]
    for (old, new), (other_old, other_new) in itertools.combinations(pairs, 2):
        if len(old) == len(other_old) and len(new) != len(other_new):
            return False
        tied = [a == b for a, b in zip(old[::-1], other_old[::-1], strict=False)]
        still = [a == b for a, b in zip(new[::-1], other_new[::-1], strict=False)]
        if (all(tied) and not all(still)) or (len(tied) == len(still) and any(map(operator.gt, tied, still))):
            return False
    return True


def _fingerprint(case: Case) -> bytes:
    digest = hashlib.sha256(
        repr((case.calls, case.upstream, case.probe, case.guard, case.compile_options)).encode()
    )
    for tensor in case.tensors.values():
        digest.update(
            repr((tensor.dtype, tensor.shape, tensor.strides, tensor.offset, tensor.requires_grad)).encode()
        )
        digest.update(tensor.values.tobytes())
    return digest.digest()


def without(case: Case, trigger: frozenset[str]) -> list[Case]:
    """For each feature of `trigger` that can be taken away, `case` without it."""
    left, cases = set(trigger), []
    with np.errstate(all="ignore"):
        for candidate in itertools.chain.from_iterable(removal(case) for removal in _REMOVALS):
            if not left:
                break
            if (
                is_well_typed(candidate)
                and _keeps_ties(candidate, case)
                and (lost := left - features(candidate))
                and is_valid(candidate)
            ):
                left -= lost
                cases.append(candidate)
    return cases
