"""Cases for an eager target that compiles for each shape, where a structure costs as much as a hundred fills.

A batch is one structure. Its first few fills are as any target's, and the many others add no compilation.
"""

from collections.abc import Sequence

from numpy.random import Generator as Rng

from fuzzops.adapters.mode import Mode
from fuzzops.checks.registry import PLAIN_CHECKS, PROBE_CHECKS
from fuzzops.core.case import Case
from fuzzops.core.probes import is_invalid
from fuzzops.engine.settings import Settings
from fuzzops.execute.live_target import LiveTarget
from fuzzops.generate import probing
from fuzzops.generate.cases import Generator
from fuzzops.generate.coverage import Records
from fuzzops.generate.eager import EagerSource
from fuzzops.generate.forms import Forms
from fuzzops.generate.guide import Guide

# These may have any probe. An invalid call, a variant and the junk of `determinism` are each compiled anew.
_FIRST_FILLS = 3
_FREE_CHECKS = PLAIN_CHECKS | {name for name, check in PROBE_CHECKS.items() if not check.calls_again}
# With `max_cases`, fills take the place of structures, so each op keeps at least so many of those.
_STRUCTURES_PER_OP = 64
# A cross with a finding is another structure, with a single fill.
_SHARE_WITH_MUTANT = 0.3


def has_own_batches(live_target: LiveTarget, settings: Settings) -> bool:
    """Not if targets are only compared with each other, which takes the same cases on all."""
    only_compared = PLAIN_CHECKS.intersection(settings.checks) == {"differential"}
    return bool(live_target.adapter.mode and live_target.adapter.mode.fills) and not only_compared


def _recompiles(case: Case, modes: Sequence[Mode]) -> bool:
    return any(scope.covers(case) for mode in modes for scope in mode.recompiles)


def _with_one_backward(cases: Sequence[Case]) -> list[Case]:
    """Those without gradients, and those that ask for the same as the first that has any."""

    def asked(case: Case) -> list[bool]:
        return [tensor.requires_grad for tensor in case.tensors.values()]

    first = next((asked(case) for case in cases if case.upstream), None)
    return [case for case in cases if not case.upstream or asked(case) == first]


class _ManyFillsGuide(Guide):
    def __init__(self, rng: Rng, modes: Sequence[Mode]) -> None:
        super().__init__(rng)
        self._modes = modes

    def fills(self, first: Case, most: int) -> int:
        usual = super().fills(first, most)
        if usual <= 1:
            return usual
        return _FIRST_FILLS if _recompiles(first, self._modes) else most


class CompiledShapesSource(EagerSource):
    structures_per_batch = 1

    def __init__(self, settings: Settings, rng: Rng, records: Records) -> None:
        super().__init__(settings, rng, records)
        self._modes: list[Mode] = []

    def add(self, live_target: LiveTarget) -> None:
        assert live_target.adapter.mode
        self._modes.append(live_target.adapter.mode)
        super().add(live_target)

    def _new_guide(self, rng: Rng) -> Guide:
        return _ManyFillsGuide(rng, self._modes)

    @property
    def _fills(self) -> int:
        fills, cases = max(mode.fills for mode in self._modes), self._settings.max_cases
        if cases:
            fills = min(fills, cases // (_STRUCTURES_PER_OP * self.ops * self.targets))
        return max(fills, _FIRST_FILLS)

    def _drawn(
        self, generator: Generator, live_targets: Sequence[LiveTarget], guide: Guide | None
    ) -> list[Case]:
        return _with_one_backward(generator.cases(self.structures_per_batch, fills=self._fills, guide=guide))

    def _probed(
        self, cases: Sequence[Case], live_targets: Sequence[LiveTarget], guide: Guide | None
    ) -> list[Case]:
        if not (free := _FREE_CHECKS.intersection(self._settings.checks)):
            return super()._probed(cases, live_targets, guide)
        adapters = [live_target.adapter for live_target in live_targets]
        more = probing.with_probes(cases[_FIRST_FILLS:], free, adapters, self.rng, guide)
        return more + super()._probed(cases[:_FIRST_FILLS], live_targets, guide)

    def _formed(self, cases: list[Case], forms: Forms) -> list[Case]:
        """Each form would cost a compilation, so the fills share one."""
        invalid = [case for case in cases if is_invalid(case.probe)]
        return forms.of_all([case for case in cases if not is_invalid(case.probe)]) + invalid

    def _to_cross(self, cases: Sequence[Case]) -> Sequence[Case]:
        is_due = self.first_pass.is_over and self.rng.random() < _SHARE_WITH_MUTANT
        return cases[:_FIRST_FILLS] if is_due else ()
