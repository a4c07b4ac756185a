"""Cases of millions of elements, and of over 2^31, grown from drawn ones."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from numpy.random import Generator

from fuzzops.adapters import tiling
from fuzzops.core import dtypes
from fuzzops.core.case import MAX_ELEMENTS, Case, storage_size
from fuzzops.core.edit import Group, axis_groups, mended, resized
from fuzzops.core.probes import HUGE
from fuzzops.execute.live_target import LiveTarget
from fuzzops.reference import rows
from fuzzops.reference.expectation import is_valid
from fuzzops.worker import rlimits

MILLIONS = "millions of elements"
LEAST = 2**20
_GROUPS, _DOUBLINGS = 4, 4
_SLOWEST_SECONDS = 0.6
# A result, and the temporaries of an op that is made of several.
_COPIES = 4


def _grown(case: Case, group: Group, old: int, new: int, rng: Generator) -> Case | None:
    """Slices are repeated in no order, so that a kernel which reads the wrong one is seen."""
    picks = rng.integers(old, size=new)
    changes = resized(case, group, lambda array, axis: array.take(picks, axis))
    sizes = (storage_size(t.shape, t.strides, t.offset) if t.strides else t.size for t in changes.values())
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
    for place in rng.permutation(len(groups))[:_GROUPS].tolist():
        old, group = groups[place]
        wanted, lengths = LEAST * (1 + 2 * rng.random()), [old * 2]
        while _elements(case, group, lengths[-1] / old) < wanted:
            lengths.append(lengths[-1] + lengths[-1] // 4 + 1)
        steps = {int(_elements(case, group, n / old)).bit_length() // _DOUBLINGS: n for n in lengths}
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
