"""Shrinks a failing case, and takes a trigger away from one.

It works on the concrete case, so it does not matter where the case came from. A candidate is taken
only if it is valid, fails with the same signature, and has no feature that the case had not. So
shrinking cannot slide into another bug by bringing in that bug's trigger.
"""

import itertools
import operator
from collections.abc import Callable, Collection
from functools import partial

import numpy as np

from fuzzops.checks.result import Result
from fuzzops.core import catalogue
from fuzzops.core.case import Case
from fuzzops.core.conformance import conforms
from fuzzops.core.features import CHANNELS_LAST, feature, features
from fuzzops.core.inputs import Inputs
from fuzzops.core.probes import HUGE, LONG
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
    no_lazy_views,
    no_twins,
    ordinary_values,
    simpler_layouts,
    simpler_probe,
    simpler_upstream,
    smaller_arguments,
)
from fuzzops.shrink.compile_budget import CompileBudget
from fuzzops.shrink.compile_options import simpler_compile_options
from fuzzops.shrink.dtypes import simpler_dtypes
from fuzzops.shrink.loop import Candidates, Loop, repeated
from fuzzops.shrink.named_axes import earlier_choices, named_cuts
from fuzzops.shrink.shapes import all_cut, fewer_axes, merged_axes, one_cut, ordinary_shapes, proportional_cut
from fuzzops.shrink.smallest_call import smallest_calls
from fuzzops.shrink.values import all_plain, generic, simpler_values

# What one failure may cost, counted in runs of a small case. Past that, it is taken as shrunk.
_MOST_RUNS = 2500
# The cases that take far longer count for more.
_RUNS_PER_HANG = 40
_RUNS_PER_PROBE = {HUGE: 200, LONG: 100}
_ELEMENTS_PER_RUN = 2**17
# Of the largest error so far. Not all of it, since nearly any step moves an error a little.
_LEAST_SHARE_OF_ERROR = 0.8
# The boldest first: each step that still crashes costs a worker.
_REDUCTIONS: tuple[Candidates, ...] = (
    simpler_probe,
    no_guard,
    no_lazy_views,
    no_twins,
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
    proportional_cut,
    fewer_axes,
    smaller_arguments,
    merged_axes,
    shape_arguments.cut_with_sizes,
    shape_arguments.fewer_coordinates,
    smallest_calls,
    ordinary_values,
    defaults_with_shapes,
    earlier_gradient,
)
# The gentlest first: what is left should show any other bug that the case has.
_REMOVALS: tuple[Candidates, ...] = (
    ordinary_values,
    no_lazy_views,
    no_twins,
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


def _plain_or_generic_values(loop: Loop) -> None:
    # Plain values make coincidences, which would hold on to structure that a wrong result does
    # not need. A crash has no such trouble, and is spared many steps.
    if loop.best.failure.costs_a_worker:
        any(map(loop.attempt, all_plain(loop.best.case)))
    else:
        loop.attempt(generic(loop.best.case))


def _larger_without_a_feature(loop: Loop) -> None:
    """The only pass that grows a case. It must lose a feature by it, or the loop would not end."""
    had = features(loop.best.case)
    for case in shape_arguments.grown(loop.best.case):
        if is_well_typed(case) and had - features(case) and loop.attempt(case):
            return


def _simpler_values(loop: Loop) -> None:
    simpler_values(loop.best.case, loop.attempt)


_PASSES = (*map(repeated, _REDUCTIONS), _larger_without_a_feature, _simpler_values)


class Shrinker:
    def __init__(
        self,
        result: Result,
        run: Callable[[Case], Result],
        out_of_time: Callable[[], bool],
        other_triggers: Collection[frozenset[str]] = (),
        compile_budget: CompileBudget | None = None,
        inputs: Inputs | None = None,
    ) -> None:
        """A case that has one of the `other_triggers` is another bug's, and is not tried.

        `inputs` are those that a kernel states.
        """
        self._inputs = inputs
        self._run, self._other_triggers, self._compile_budget = run, other_triggers, compile_budget
        self._features, self._error_ratio = features(result.case), result.failure.error_ratio
        self._runs = 0
        self._loop = Loop(
            result,
            self._still_fails,
            lambda: out_of_time() or self._runs >= _MOST_RUNS,
            self._is_worth_trying,
        )

    @property
    def best(self) -> Result:
        return self._loop.best

    def shrink(self) -> bool:
        """Whether it came to an end before time ran out. Either way `best` is the smallest failure."""
        with np.errstate(all="ignore"):
            if not self._inputs:
                return self._loop.shrink(_PASSES, first=_plain_or_generic_values) or self._runs >= _MOST_RUNS
            # A stated size may be large, and then makes every other step slow.
            stated = [
                repeated(partial(candidates, self._inputs)) for candidates in (named_cuts, earlier_choices)
            ]
            return self._loop.shrink([*stated, *_PASSES], first=stated[0]) or self._runs >= _MOST_RUNS

    def _is_worth_trying(self, case: Case, best: Result) -> bool:
        is_tied = (
            conforms(self._inputs, case.args)
            if self._inputs and not case.is_graph
            else _keeps_ties(case, best.case)
        )
        if not (is_tied and is_well_typed(case)):
            return False
        found = features(case)
        # A transposed view may become channels-last as its axes are cut.
        gained = found - self._features - {CHANNELS_LAST if "a transposed view" in self._features else ""}
        if any(feature(name).kind not in ("gradient", "place") for name in gained):
            return False
        if any(trigger <= found for trigger in self._other_triggers):
            return False
        return not self._compile_budget or self._compile_budget.allows(case, best.case)

    def _still_fails(self, case: Case, best: Result) -> Result | None:
        if not is_valid(case):
            return None
        result = self._run(case)
        self._runs += _RUNS_PER_HANG if result.verdict.failure and result.failure.hangs else 1
        self._runs += _RUNS_PER_PROBE.get(case.probe, case.elements // _ELEMENTS_PER_RUN)
        fails = is_as_bad(result, best, self._error_ratio)
        if self._compile_budget:
            self._compile_budget.record(case, best.case, fails)
        if not fails:
            return None
        self._features, self._error_ratio = features(case), max(self._error_ratio, result.failure.error_ratio)
        return result


def is_as_bad(result: Result, best: Result, error_ratio: float = 0) -> bool:
    """A gross error stays gross: one that is barely past its bound would convince nobody.

    `error_ratio` is the largest so far.
    """
    if result.signature != best.signature or result.failure.inexact > best.failure.inexact:
        return False
    return result.failure.error_ratio >= _LEAST_SHARE_OF_ERROR * max(error_ratio, best.failure.error_ratio)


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
