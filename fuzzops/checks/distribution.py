"""The `distribution` check: many draws of a random op follow its law, its seed and its gradient.

The worker draws after each of two seeds, draws once more after the first, and then makes a few calls with
their backward. The seeds follow from the case, so that a failure comes again.
"""

from __future__ import annotations

import re
import time
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.template import Code
from fuzzops.checks import plain, statistics
from fuzzops.checks.compare import zeros_like
from fuzzops.checks.probe_check import Observation, ProbeCheck
from fuzzops.checks.reproducer import SHOW_BOTH, Reproducer, indented
from fuzzops.checks.statistics import Rejection
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED, Mismatch, Verdict
from fuzzops.core import catalogue, dtypes, probes
from fuzzops.core.case import Case
from fuzzops.core.dtypes import Array
from fuzzops.core.limits import PROFILES_KEY
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.reference.ball import Ball
from fuzzops.reference.expectation import Expectation
from fuzzops.reference.laws import Drawn, Event, outside

if TYPE_CHECKING:
    from fuzzops.worker.run_case import CaseRun

# The search draws so many elements, in at most so many calls. With 128, one element that is stuck shows.
_ELEMENTS, _MOST_CALLS = 2**18, 128
# Triage draws more, so that a case can shrink further, and a false alarm must come twice.
_VERIFYING_FACTOR = 8
# A wrong mask in the backward shows in every other element of every call, so few calls are needed.
_CALLS_PER_BACKWARD, _MOST_BACKWARDS = 16, 32
# For each seed. A slow kernel gets fewer calls, and is not taken for one that hangs.
_SECONDS = 0.06
# Shrinking keeps most of a failure's excess. Twice the evidence that is needed is enough to keep.
_MOST_EXCESS = 2.0

UNSEEDED = "gives another draw for the same seed"
_DIFFERS = Event("(again != draws[:1]) & ~(np.isnan(again) & np.isnan(draws[:1]))", {})


def seed_of(case: Case) -> int:
    """The tensors' values have no part in it, so that they can shrink while the draw stays."""
    shapes = [tensor.shape for tensor in case.tensors.values()]
    numbers = [float(value) for value in case.args.values() if isinstance(value, (int, float))]
    return zlib.crc32(repr((case.op, shapes, numbers, case.args.get("shape"))).encode()) // 2


def _draws_anew(adapter: Adapter) -> bool:
    """Whether a backward is not given the results, and so runs the program again."""
    return bool(adapter.mode and not re.search(r"\bresults\b", adapter.mode.backward))


class _Sampler:
    def __init__(self, run: CaseRun, size: int) -> None:
        self._run, self._seed = run, seed_of(run.case)
        factor = _VERIFYING_FACTOR if run.verify else 1
        self._calls = max(min(_ELEMENTS // size, _MOST_CALLS) * factor // 4, 1) * 4
        self._seconds = _SECONDS * factor

    def _reseed(self, number: int) -> None:
        if self._run.adapter.seed:
            self._run.framework.evaluate(self._run.adapter.seed, seed=self._seed + number)

    def _refresh(self) -> None:
        self._run.forget_canaries()
        if self._run.adapter.may_write:
            self._run.upload()

    def _draw(self) -> Tensor:
        self._refresh()
        return self._run.call_again().outcome.outputs[0]

    def _series(self, number: int, count: int, seconds: float) -> list[Tensor]:
        """An even number of draws after one seed."""
        self._reseed(number)
        found, end = [self._draw(), self._draw()], time.monotonic() + seconds
        while len(found) < count and time.monotonic() < end:
            found += self._draw(), self._draw()
        return found

    def _with_backwards(self, count: int) -> Outcome:
        """Each gradient is under the number of its call."""
        found, end = Outcome(), time.monotonic() + self._seconds
        for number in range(count):
            self._refresh()
            self._reseed(2 + number)
            call = self._run.call_again()
            # Where the mask is saved, a new seed would hide a backward that draws another.
            if _draws_anew(self._run.adapter):
                self._reseed(2 + number)
            call.backward()
            found.outputs += call.outcome.outputs[:1]
            found.gradients[str(number)] = next(iter(call.outcome.gradients.values()), None)
            if time.monotonic() > end:
                break
        return found

    def sample(self, has_backward: bool) -> Outcome:
        """The last of its outputs repeats the first. Its `other` has the calls with a backward."""
        draws = self._series(0, self._calls // 2, self._seconds)
        self._run.begin("probe")
        draws += self._series(1, len(draws), np.inf)
        self._run.begin("probe")
        self._reseed(0)
        outcome = Outcome((*draws, self._draw()))
        if has_backward:
            outcome.other = self._with_backwards(min(len(draws) // _CALLS_PER_BACKWARD + 1, _MOST_BACKWARDS))
        return outcome


def _stacked(tensors: Sequence[Tensor]) -> Array:
    values = np.array([tensor.values for tensor in tensors])
    return values.astype(np.float64) if tensors[0].dtype in dtypes.FLOATS else values


def _drawn(seen: Observation) -> Drawn | None:
    """None if the call is not random, as dropout is not out of training."""
    result = (seen.expected.outputs or (None,))[0]
    if not isinstance(result, Drawn) and PROFILES_KEY in (kwargs := seen.adapter.reference_kwargs(seen.case)):
        # A profile may have made another ball of it.
        own = {name: value for name, value in kwargs.items() if name != PROFILES_KEY}
        result = (Expectation(seen.case, own).outputs or (None,))[0]
    return result if isinstance(result, Drawn) else None


def _rejections(seen: Observation, drawn: Drawn, sample: Outcome) -> Iterator[Rejection | None]:
    law, values = drawn.law(), _stacked(sample.outputs)
    follows_seeds = bool(seen.adapter.seed) and not seen.is_waived
    yield from statistics.rejections(law, values[:-1], follows_seeds)
    if follows_seeds and (
        found := statistics.occurrence(_DIFFERS, UNSEEDED, "again", draws=values, again=values[-1:])
    ):
        yield found._replace(expected="the same draw as before")
        return
    if (calls := sample.other) and (follows_seeds or not _draws_anew(seen.adapter)):
        gradients = _stacked([gradient or zeros_like(drawn) for gradient in calls.gradients.values()])
        upstream = dtypes.wide(seen.case.upstream_tensor(drawn.shape, drawn.dtype).values)
        arrays = {"draws": _stacked(calls.outputs), "gradients": gradients, "upstream": upstream}
        # Where a draw does not tell its gradient, that still has a range.
        ranges = [outside(ball, "gradients") for ball in seen.expected.gradients.values()]
        for event in filter(None, [law.wrong_gradient, *ranges]):
            if found := statistics.occurrence(event, statistics.WRONG_GRADIENT, "gradients", **arrays):
                yield found._replace(expected="no gradient but that of the result which was drawn")
                return


@np.errstate(all="ignore")
def _rejection(seen: Observation, drawn: Drawn, sample: Outcome) -> Rejection | None:
    """The first, unless that is only a slight error and another is not."""
    slight = None
    for found in filter(None, _rejections(seen, drawn, sample)):
        if not found.inexact:
            return found
        slight = slight or found
    return slight


def _literal(value: Any) -> str:
    array = np.asarray(value)
    is_constant = array.size and np.array_equal(array, np.full_like(array, array.flat[0]), equal_nan=True)
    plain = (array.astype(np.float64) if array.dtype.kind == "f" else array).tolist()
    if not array.ndim:
        text = repr(plain)
    elif is_constant:
        text = f"np.full({array.shape}, {np.ravel(plain)[0].item()!r})"
    else:
        text = f"np.array({plain})"
    return re.sub(r"\b(nan|inf)\b", r"np.\1", text)


class _Draws(Reproducer):
    """It builds a program once, and then makes the worker's calls."""

    def _seeding(self, seed: str) -> list[str]:
        template = self.script.adapter.seed
        return [self.script.render(template, seed=Code(seed))] if template else []

    def _array(self, held: str) -> str:
        dtype = self.script.outputs[0].dtype
        return f"np.array({self.script.download(held, dtype)}{', float' if dtype in dtypes.FLOATS else ''})"

    def _loop(self, backward: bool, loop: Callable[[list[str]], Iterator[str]]) -> Iterator[str]:
        """`loop` is given the lines of one call."""
        lines = list(self.calls(backward))
        start = next(place for place, line in enumerate(lines) if line.startswith("result = "))
        yield from [*self.inputs(), *lines[:start]]
        yield from loop([*(self.inputs() if self.script.adapter.may_write else ()), *lines[start:]])

    def _series(self, seeds: Sequence[int], count: int) -> Iterator[str]:
        def loop(call: list[str]) -> Iterator[str]:
            draw = indented([*call, f"draws.append({self._array(self.held())})"])
            yield "draws = []"
            if seeding := self._seeding("seed"):
                yield f"for seed in {list(seeds)}:"
                yield from indented([*seeding, f"for _ in range({count}):", *draw])
            else:
                yield from (f"for _ in range({count * len(seeds)}):", *draw)
            yield "draws = np.array(draws)"

        return self._loop(False, loop)

    def _with_backwards(self, count: int) -> Iterator[str]:
        def loop(call: list[str]) -> Iterator[str]:
            first, gradient = seed_of(self.case) + 2, "gradients[0]"
            again = self._seeding("seed") if _draws_anew(self.script.adapter) else []
            inputs = self.inputs() if self.script.adapter.forget else ()
            body = [*inputs, *self._seeding("seed"), *call[:-1], f"draws.append({self._array(self.held())})"]
            body += [*again, call[-1]]
            body += [
                f"slopes.append(np.zeros_like(draws[0]) if {gradient} is None else {self._array(gradient)})"
            ]
            yield from ("draws, slopes = [], []", f"for seed in range({first}, {first + count}):")
            yield from indented(body)
            yield f"draws, gradients, upstream = np.array(draws), np.array(slopes), {self._array('upstream')}"

        return self._loop(True, loop)

    def for_mismatch(self, mismatch: Mismatch) -> Iterator[str]:
        script, seed = self.script, seed_of(self.case)
        seen = Observation(
            self.case, script.outcome, script.expectation, script.adapter, script.finding.target.device
        )
        drawn, sample = _drawn(seen), script.outcome.other
        if not (drawn and sample and (found := _rejection(seen, drawn, sample))):
            yield from super().for_mismatch(mismatch)
            return
        if found.symptom == UNSEEDED:
            yield from [*self._series([seed, seed], 1), "again = draws[1:]"]
        elif found.symptom == statistics.WRONG_GRADIENT and sample.other:
            yield from self._with_backwards(len(sample.other.outputs))
        else:
            yield from self._series([seed, seed + 1], len(sample.outputs) // 2)
        used = re.findall(r"\w+", found.event.test)
        yield from (
            f"{name} = {_literal(value)}" for name, value in found.event.given.items() if name in used
        )
        yield f"hits = {found.event.test}"
        yield from (f"{name} = {expression}" for name, expression in found.steps.items())
        yield from (f"actual, expected = count, {found.allowed}", *SHOW_BOTH)
        yield "raise SystemExit(0 if expected[0] <= actual <= expected[1] else 1)"

    def for_fault(self, fault: Fault) -> Iterator[str]:
        seed = seed_of(self.case)
        yield from self._series([seed, seed + 1], _MOST_CALLS * _VERIFYING_FACTOR // 2)
        if self.case.upstream and self.script.outcome.gradients:
            yield from self._with_backwards(_MOST_BACKWARDS)


class Distribution(ProbeCheck):
    name = probes.DISTRIBUTION
    # One call of a random op shows little, but the probe takes as long as fifty plain cases.
    share = 3.0
    needs_own_program = True
    reproducer = _Draws
    explanation = "A right kernel fails this test of many draws with a chance under 1e-11."

    def probes(self, op: str, adapters: Sequence[Adapter]) -> list[str]:
        return [self.name] if catalogue.ops()[op].is_random else []

    def probed(self, case: Case, probe: str, rng: Generator) -> Case:
        return case.with_probe(probe, "")

    def run(self, run: CaseRun, first: Outcome) -> None:
        if len(first.outputs) == 1 and (size := first.outputs[0].size):
            run.begin("probe")
            run.report(other=_Sampler(run, size).sample(bool(first.gradients)))

    def verdict(self, seen: Observation) -> Verdict | None:
        """A leniency says only that seeds are not followed."""
        return self.crash(seen) or self.of_answer(seen)

    def judge(self, seen: Observation, checks: Collection[str]) -> Verdict:
        """The plain call is always judged, since the shape and the dtype are part of a law.

        The probe comes first: a value that is out of range by chance comes again only with its seeds.
        """
        fault = seen.outcome.fault
        second = None if fault and fault.stage != "probe" else self.verdict(seen)
        if second and second.failure:
            return second
        outcome = replace(seen.outcome, fault=None) if second else seen.outcome
        first = plain.of_plain_call(seen.case, outcome, seen.expected, seen.adapter, plain.NAMES)
        return first if first.failure or not second or second is INCONCLUSIVE else second

    def compare(self, seen: Observation, other: Outcome) -> Verdict:
        if not (drawn := _drawn(seen)):
            return INCONCLUSIVE
        calls = other.other or Outcome()
        tensors = [*other.outputs, *calls.outputs, *filter(None, calls.gradients.values())]
        if any((tensor.shape, tensor.dtype) != (drawn.shape, drawn.dtype) for tensor in tensors):
            return INCONCLUSIVE
        if not (found := _rejection(seen, drawn, other)):
            return PASSED
        cause = Mismatch(
            0,
            "draws",
            Ball(drawn.value, drawn.dtype),
            other.outputs[0],
            inexact=found.inexact,
            excess=min(found.excess, _MOST_EXCESS),
            words=(found.expected, found.actual),
        )
        return self.failed(seen, found.symptom, cause)


CHECK = Distribution()
