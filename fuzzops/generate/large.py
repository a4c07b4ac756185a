"""Cases of millions of elements, of over 2^31, and long reductions, grown from drawn ones."""

import gc
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from numpy.random import Generator

from fuzzops.adapters import tiling
from fuzzops.checks.result import Result
from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.edit import Group, axis_groups, mended, resized
from fuzzops.core.probes import HUGE, LONG
from fuzzops.core.tensor import MAX_ELEMENTS, storage_size
from fuzzops.engine.settings import Settings
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate.eager import EagerSource
from fuzzops.generate.long_reductions import long_case
from fuzzops.generate.source import Allowance, Batch, Cost, Recurrence, Source
from fuzzops.reference import rows
from fuzzops.reference.expectation import is_valid
from fuzzops.worker import rlimits

MILLIONS = "millions of elements"
# Past the sizes at which kernels split their work among threads. A case gets up to three times that.
_LEAST_ELEMENTS, _SPREAD = 2**20, 2
# The groups of axes that are tried, since most that cannot grow fail for one reason.
_GROUPS_TRIED = 4
# A length grows by a quarter at a time, so that even one that several axes share does not overshoot.
_GROWTH_DIVISOR = 4
# The reference runs once for so many doublings of the elements.
_DOUBLINGS_PER_STEP = 4
# After a step that took longer, the next would take ten seconds.
_SLOWEST_SECONDS = 0.6
# A result, and the temporaries of an op that is made of several.
_COPIES = 4
# The small cases that are drawn for one large case, since not each can grow.
_DRAWN_STRUCTURES, _DRAWN_FILLS = 3, 2
# Of the time for eager cases of the usual size, which find most bugs.
_LARGE_SHARE = 0.5
# Where no clock is read, a large batch is taken to cost as much as so many others.
_LARGE_COST = 8


def _grown(case: Case, group: Group, old: int, new: int, rng: Generator) -> Case | None:
    """Slices are repeated in no order, so that a kernel which reads the wrong one is seen."""
    picks = rng.integers(old, size=new)
    changes = resized(case, group, lambda array, axis: array.take(picks, axis))
    sizes = (
        storage_size(tensor.shape, tensor.strides, tensor.offset) if tensor.strides else tensor.size
        for tensor in changes.values()
    )
    if max(sizes) > MAX_ELEMENTS:
        return None
    try:
        return next(filter(is_valid, mended(case.changed(changes), {old: new})), None)
    except MemoryError:
        return None


def _elements(case: Case, group: Group, factor: float) -> float:
    names = [name for name, _ in group]
    return max(case.tensors[name].size * factor ** names.count(name) for name in names)


def millions(case: Case, rng: Generator, timed: bool) -> Case | None:
    """It grows by steps, so that a reference whose cost grows faster is given up in time."""
    groups = list(axis_groups(case, bool)) if all(tensor.size for tensor in case.tensors.values()) else []
    for place in rng.permutation(len(groups))[:_GROUPS_TRIED].tolist():
        old, group = groups[place]
        wanted, lengths = _LEAST_ELEMENTS * (1 + _SPREAD * rng.random()), [old * 2]
        while _elements(case, group, lengths[-1] / old) < wanted:
            lengths.append(lengths[-1] + lengths[-1] // _GROWTH_DIVISOR + 1)
        steps = {
            int(_elements(case, group, length / old)).bit_length() // _DOUBLINGS_PER_STEP: length
            for length in lengths
        }
        for length in steps.values():
            began = time.monotonic()
            if not (grown := _grown(case, group, old, length, rng)):
                break
            if length == lengths[-1]:
                return grown
            if timed and time.monotonic() > began + _SLOWEST_SECONDS:
                return None
    return None


def has_room(case: Case, live_target: LiveTarget) -> bool:
    sizes = [dtypes.itemsize(case.tensors[name].dtype) for name in tiling.tiled(case)]
    needed = tiling.ELEMENTS * (sum(sizes) + (_COPIES - 1) * max(sizes))
    if live_target.is_on_gpu:
        return needed < live_target.share * live_target.gpus[0].bytes
    return live_target.target.device == "cpu" and needed < rlimits.room()


def takes(case: Case, live_target: LiveTarget) -> bool:
    """Whether a target can repeat the rows of `case` past 2^31 elements."""
    adapter = live_target.adapter
    return bool(
        not live_target.kernel
        and adapter.variant(case)
        and has_room(case, live_target)
        and not adapter.gap(case)
    )


def huge(cases: Iterable[Case], live_targets: Sequence[LiveTarget]) -> Case | None:
    """The first that can stand for a case of over 2^31 elements."""
    for case in (replace(case.forward_only(), probe=HUGE) for case in cases):
        if (
            rows.are_plain(case)
            and any(takes(case, live_target) for live_target in live_targets)
            and is_valid(case)
        ):
            return case
    return None


class SizeShares:
    """Divides the time for eager cases between the usual size, which is "", and the large ones."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._charged = dict.fromkeys(("", MILLIONS, HUGE, LONG), 0.0)
        is_asked = LONG in settings.checks or "forward" in settings.checks
        self.sums = [op for op in settings.ops if is_asked and op in catalogue.grammar().sums]
        """The ops that get long reductions."""

    def next(self, allowance: Allowance) -> str:
        """The large sizes wait until every op has been reached."""
        sizes = [MILLIONS, HUGE] if allowance.has_room and "variants" in self._settings.checks else [MILLIONS]
        # They take a second each, so they get as much time as their ops' usual cases.
        share = len(self.sums) / max(len(self._settings.ops), 1)
        if allowance.has_reached_all and self._charged[LONG] < share * self._charged[""]:
            return LONG
        if self._settings.checks == (LONG,):
            return LONG if self.sums else ""
        is_due = sum(self._charged[size] for size in sizes) < _LARGE_SHARE * self._charged[""]
        return min(sizes, key=self._charged.__getitem__) if is_due and allowance.has_reached_all else ""

    def charge(self, size: str, seconds: float) -> None:
        self._charged[size] += seconds if self._settings.is_timed else _LARGE_COST if size else 1


class LargeSource(Source):
    """An eager source, with one large case in place of some of its batches."""

    def __init__(self, eager: EagerSource, sizes: SizeShares, settings: Settings, rng: Generator) -> None:
        self._eager, self._sizes, self._settings, self._rng = eager, sizes, settings, rng

    @property
    def has_work(self) -> bool:
        return self._eager.has_work

    @property
    def has_reached_all(self) -> bool:
        return self._eager.has_reached_all

    @property
    def targets(self) -> int:
        return self._eager.targets

    def next_batch(self, allowance: Allowance) -> Batch:
        if not (size := self._sizes.next(allowance)):
            return self._eager.next_batch(allowance)
        op = self._eager.schedule.any(self._rng)
        if size == LONG and (sums := [name for name in self._sizes.sums if self._eager.has(name)]):
            op = sums[self._rng.integers(len(sums))]
        return Batch(op, self._eager.live_targets(op), Recurrence.RARELY, size=size)

    def batch_after(self, running: Batch) -> Batch | None:
        return None if running.size else self._eager.batch_after(running)

    def _case(self, batch: Batch) -> Case | None:
        rng = self._eager.rng
        drawn = self._eager.generator(batch.op, batch.live_targets).cases(
            _DRAWN_STRUCTURES, fills=_DRAWN_FILLS
        )
        if not (catalogue.ops()[batch.op].in_balls and drawn):
            return None
        if batch.size == LONG:
            return long_case(drawn, self._settings.dtypes, rng) if batch.op in self._sizes.sums else None
        if batch.size == HUGE:
            return huge(drawn, batch.live_targets)
        return millions(drawn[rng.integers(len(drawn))], rng, self._settings.is_timed)

    def fill(self, batch: Batch, allowance: Allowance) -> None:
        if not batch.size:
            self._eager.fill(batch, allowance)
        elif case := self._case(batch):
            self._eager.add_cases(batch, [case], takes if batch.size == HUGE else lambda *_: True)

    def review(self, batch: Batch, results: list[Result]) -> list[Result]:
        if batch.size:
            # The reference leaves much memory behind, in too few objects to start a collection.
            gc.collect()
        return results

    def record(self, batch: Batch, results: Sequence[Result], cost: Cost) -> None:
        self._sizes.charge(batch.size, cost.seconds)
        self._eager.record(batch, results, cost)
