"""The `variants` check: the other forms of a call, such as in place or with `out=`, are right too."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fuzzops.adapters.adapter import Adapter, Variant
from fuzzops.checks import index_overflow, symptoms
from fuzzops.checks.compare import all_same, difference
from fuzzops.checks.probe_check import Observation, ProbeCheck
from fuzzops.checks.reproducer import Reproducer, attempted
from fuzzops.checks.verdict import PASSED, Mismatch, Slot, Verdict
from fuzzops.core import dtypes, guards, probes
from fuzzops.core.case import Case
from fuzzops.core.outcome import Outcome
from fuzzops.core.tensor import GAP_VALUE, Tensor, channels_last, every_other, strides_for

if TYPE_CHECKING:
    from fuzzops.corpus.script import Script
    from fuzzops.worker.run_case import CaseRun

# Canaries make a view of every `out=` tensor, and one that owns its storage must be tested too.
_CANARY_SHARE = 0.6
# The probes of a variant, each as often as it is to be drawn. Most of the bugs are in those that write.
_PROBES = {
    probes.OUT: [probes.OUT, *probes.OUT_LAYOUTS, *probes.INPUT_OUTS, *probes.LAZY_OUTS],
    probes.IN_PLACE: [probes.IN_PLACE] * 6,
}


def _may_refuse(case: Case) -> bool:
    """Whether the variant writes to memory that it may have yet to read, or twice to the same."""
    if not (target := probes.written_input(case)):
        return False
    return case.probe in probes.INPUT_OUTS or case.tensors[target].overlaps or target in case.twins.values()


def _suited(case: Case, probe: str) -> str:
    """`probe`, or the nearest one that is likely to make a difference. The result is not known yet."""
    tensors = case.tensors.values()
    if probe in probes.INPUT_OUTS:
        return probes.INPUT_OUTS[probes.INPUT_OUTS.index(probe) % len(tensors)] if tensors else probes.OUT
    if probe == probes.CHANNELS_LAST_OUT and not any(channels_last(tensor.shape) for tensor in tensors):
        return probes.TRANSPOSED_OUT
    return probe


def outs(probe: str, results: Sequence[Any]) -> list[Tensor]:
    """The tensors that `out=` is given, with the shapes and dtypes of `results`. The first may be a view."""
    tensors = [Tensor(r.dtype, np.full(r.shape, GAP_VALUE, dtypes.NUMPY_DTYPES[r.dtype])) for r in results]
    if not (tensors and (first := tensors[0]).size):
        return tensors
    if view := probes.LAZY_OUTS.get(probe):
        # Its memory holds what that of any other does.
        lazy = replace(first, lazy=view)
        tensors[0] = lazy.with_values(lazy.in_memory.values)
    elif probe == probes.STRIDED_OUT and first.ndim:
        tensors[0] = replace(first, strides=every_other(first.shape), offset=1)
    elif probe == probes.TRANSPOSED_OUT and first.ndim:
        tensors[0] = replace(
            first, strides=strides_for(first.shape, range(first.ndim)[::-1], [1] * first.ndim)
        )
    elif probe == probes.CHANNELS_LAST_OUT:
        tensors[0] = replace(first, strides=channels_last(first.shape))
    return tensors


class _Written(NamedTuple):
    """A tensor that a variant writes to, in a worker."""

    held: Any
    storage: Any
    outside: Callable[[], dtypes.Array]
    """The places in the storage that must stay as they are. A call that strays could overwrite a list that
    was made before it."""


def _placed_out(run: CaseRun, tensor: Tensor) -> _Written:
    if run.case.guard == guards.CANARIES and (embedded := guards.amid_canaries(tensor)):
        storage = run.transfer.constant(embedded.storage)[0]
        return _Written(run.framework.viewed(storage, embedded.view), storage, embedded.outside)
    return _Written(*run.placed_output(tensor), tensor.gaps)


def _with_gaps(run: CaseRun, written: list[_Written]) -> Outcome:
    """Its `gaps` are what lies outside the first tensor around which something has changed."""
    outcome = Outcome(run.results([out.held for out in written]))
    places = [(out.storage, out.outside()) for out in written]
    storages = [(run.transfer.ordered(storage), outside) for storage, outside in places if outside.size]

    def compare() -> None:
        for now, outside in storages:
            if (now.values[outside] != dtypes.convert([GAP_VALUE], now.dtype)).any():
                outcome.gaps = Tensor(now.dtype, now.values[outside])
                return

    run.transfer.on_delivery(compare)
    return outcome


def _can_hold(tensor: Tensor, results: Sequence[Tensor]) -> bool:
    return [(result.shape, result.dtype) for result in results] == [(tensor.shape, tensor.dtype)]


def _varied(run: CaseRun, variant: Variant, first: Outcome) -> Outcome | None:
    case, target = run.case, probes.written_input(run.case)
    if variant.name == probes.IN_PLACE and not (target and _can_hold(case.tensors[target], first.outputs)):
        return None
    if case.probe in probes.INPUT_OUTS and not (
        target and _can_hold(case.tensors[target], first.outputs[:1]) and not case.tensors[target].overlaps
    ):
        return None
    run.forget_canaries()
    pairs = {name: run.placed(tensor, is_written=name == target) for name, tensor in case.tensors.items()}
    args = case.bound({name: held for name, (held, _) in pairs.items()})
    written = [_Written(*pairs[target], case.tensors[target].gaps)] if target else []
    if variant.name == probes.OUT and first.outputs:
        written += [_placed_out(run, tensor) for tensor in outs(case.probe, first.outputs)[len(written) :]]
        args["out"] = tuple(out.held for out in written) if first.is_sequence else written[0].held
    elif variant.name == probes.HUGE:
        return index_overflow.last_rows(run, variant, args)
    results = run.evaluate(variant.template, **args)
    return _with_gaps(run, written) if written else Outcome(run.results(results))


class _VariantCall(Reproducer):
    def __init__(self, script: Script) -> None:
        super().__init__(script)
        self._variant = probes.variant_of(self.case.probe)
        self._written: dict[str, Tensor] = {}
        self._embedded: dict[str, guards.Embedded] = {}
        if target := probes.written_input(self.case):
            self._written[target] = self.case.tensors[target]
        if self._variant == probes.OUT:
            tensors = outs(self.case.probe, script.outcome.outputs or script.outputs)
            names = [f"out_{place}" for place in range(len(tensors))] if script.is_sequence else ["out"]
            for name, tensor in list(zip(names, tensors, strict=True))[len(self._written) :]:
                self._written[name] = tensor
                if self.case.guard == guards.CANARIES and (embedded := guards.amid_canaries(tensor)):
                    self._embedded[name] = embedded

    def inputs(self) -> Iterator[str]:
        for name, tensor in (dict(self.case.tensors) | self._written).items():
            untracked = replace(tensor, requires_grad=False)
            yield from self.script.tensor(name, untracked, name in self._written, self._embedded.get(name))
        if self._variant == probes.OUT and self.script.is_sequence:
            yield f"out = ({', '.join(self._written)},)"
        elif self.case.probe in probes.INPUT_OUTS:
            yield f"out = {probes.written_input(self.case)}"

    def calls(self, backward: bool) -> Iterator[str]:
        call = self.script.call_source()
        return self.script.watching([call if self._written else f"result = {call}"])

    def held(self, slot: Slot = 0) -> str:
        return list(self._written)[slot] if self._written and isinstance(slot, int) else super().held(slot)

    def _written_outside(self) -> Iterator[str]:
        """Sets `actual` to the places outside the `out=` tensors that were written to."""
        yield "actual, expected = [], []"
        for name, (storage, view) in self._embedded.items():
            values = self.script.download(f"{name}_storage", storage.dtype)
            canary = dtypes.convert([GAP_VALUE], storage.dtype).item()
            yield f"changed = {values} != {canary!r}"
            yield f"np.ndarray({view.shape}, bool, changed, {view.offset}, {view.strides})[...] = False"
            yield f"actual += [f'{name} at {{place - {view.offset}}}' for place in np.flatnonzero(changed)]"

    def comparison(self, mismatch: Mismatch) -> Generator[str, None, str]:
        if mismatch.aspect != "gaps":
            return (yield from super().comparison(mismatch))
        if self._embedded:
            yield from self._written_outside()
            return "actual == expected"
        gaps = self._written[self.held(mismatch.slot)].gaps().tolist()
        yield f"actual = {self.script.download('storage', mismatch.expected.dtype)}[{gaps}]"
        return (yield from self.script.compared(mismatch))

    def for_mismatch(self, mismatch: Mismatch) -> Iterator[str]:
        yield from self.inputs()
        if _may_refuse(self.case):
            yield from attempted(self.calls(False), "raise SystemExit(0) from None")
        else:
            yield from self.calls(False)
        yield from self.conclusion(mismatch)


class Variants(ProbeCheck):
    name = probes.VARIANTS
    share = 2.5
    reproducer = _VariantCall

    def probes(self, op: str, adapters: Sequence[Adapter]) -> list[str]:
        names = dict.fromkeys(
            variant.name for adapter in adapters for variant in adapter.variants.get(op, ())
        )
        lacking = () if any(adapter.lazy_views for adapter in adapters) else probes.LAZY_OUTS
        return [probe for name in names for probe in _PROBES.get(name, [name]) if probe not in lacking]

    def probed(self, case: Case, probe: str, rng: np.random.Generator) -> Case:
        probe = _suited(case, probe)
        is_new_tensor = probe == probes.OUT or probe in probes.OUT_LAYOUTS
        if is_new_tensor and not case.guard and rng.random() < _CANARY_SHARE:
            return case.with_probe(probe, guards.CANARIES)
        return super().probed(case, probe, rng)

    def run(self, run: CaseRun, first: Outcome) -> None:
        if variant := run.adapter.variant(run.case):
            run.begin("probe")
            run.report(other=_varied(run, variant, first))
            run.check_canaries()

    def shows_nothing(self, outcome: Outcome) -> bool:
        return not outcome.other or all_same(outcome.outputs, outcome.other.outputs)

    def of_answer(self, seen: Observation) -> Verdict | None:
        case = seen.case
        # Elements that share their memory cannot all be written, so refusing them is right.
        if (
            seen.outcome.fault
            and case.probe == probes.IN_PLACE
            and next(iter(case.tensors.values())).overlaps
        ):
            return PASSED
        fault = seen.outcome.fault
        if fault and _may_refuse(case) and re.search(seen.adapter.refuses_overlap, fault.text):
            return PASSED
        return super().of_answer(seen)

    def compare(self, seen: Observation, other: Outcome) -> Verdict:
        form = symptoms.of_variant(seen.case.probe)
        if gaps := other.gaps:
            before = Tensor(gaps.dtype, dtypes.convert(np.full(gaps.shape, GAP_VALUE), gaps.dtype))
            if not gaps.same_as(before):
                strayed = replace(difference(0, before, gaps), aspect="gaps")
                return self.failed(seen, f"writes outside its view {form}", strayed)
        return self.held_to_reference(seen, other, form)


CHECK = Variants()
