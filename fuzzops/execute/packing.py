"""Runs cases as programs: many fills through each compilation, and many cases in each where that pays.

A pack is a graph of its own, so a worker knows nothing of it. One that ends in a fault is taken apart.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.program import EAGER, Program, breaks_of, program_of
from fuzzops.core import graph
from fuzzops.core.case import Case
from fuzzops.core.changing_number import number_of
from fuzzops.core.outcome import Outcome
from fuzzops.core.probes import is_invalid
from fuzzops.reference.steps import steps

Fills = list[tuple[Case, Program]]
"""Cases that one compilation serves."""
Run = Callable[[Fills], list[Outcome]]

_FEW_FAULTS, _FAULTY_SHARE = 2, 0.5
"""One fault may be chance. From so many, in this share of its runs, packing costs more than it saves."""


def _part(outcome: Outcome, inputs: dict[str, str], outputs: slice, pack: Case) -> Outcome:
    """`inputs` maps the pack's names to the member's."""
    changed = outcome.changed and {inputs[n]: tensor for n, tensor in outcome.changed.items() if n in inputs}
    return replace(
        outcome,
        outputs=outcome.outputs[outputs],
        gradients={inputs[name]: gradient for name, gradient in outcome.gradients.items() if name in inputs},
        changed=changed,
        other=outcome.other and _part(outcome.other, inputs, outputs, pack),
        pack=pack,
    )


def _traits(case: Case) -> set[str]:
    """What a fault may be due to: an op, or a dtype that the compiler lacks on this device."""
    return {call.op for call in case.calls} | {tensor.dtype for tensor in case.tensors.values()}


class Packer:
    def __init__(self, adapter: Adapter, device: str) -> None:
        self._adapter, self._device, self._mode = adapter, device, adapter.mode or EAGER
        self._faults, self._runs = Counter[str](), Counter[str]()

    def _fills(self, cases: Sequence[Case]) -> list[Fills]:
        found: dict[str, Fills] = {}
        for case in cases:
            program = program_of(case, steps(case), self._adapter, self._device)
            found.setdefault(program.key, []).append((case, program))
        return list(found.values())

    def _is_packable(self, case: Case) -> bool:
        """An op or a dtype that keeps ending in faults would take every pack apart."""
        suspect = any(
            self._faults[name] >= max(_FEW_FAULTS, self._runs[name] * _FAULTY_SHARE) for name in _traits(case)
        )
        # Where a graph breaks or is compiled again, all the other cases would too.
        if number_of(case) or breaks_of(case, self._mode):
            return False
        return self._mode.pack > 1 and all(step.results for step in steps(case)) and not suspect

    def packs(self, cases: Sequence[Case]) -> Iterator[list[Fills]]:
        kinds: dict[object, list[Fills]] = {}
        for fills in self._fills(cases):
            first = fills[0][0]
            if all(self._is_packable(case) and case.upstream == first.upstream for case, _ in fills):
                shared = tuple(choice for choice in first.compile_options.choices if not choice.tensor)
                kinds.setdefault((first.upstream, shared, first.guard), []).append(fills)
            else:
                yield [fills]
        for members in kinds.values():
            calls = sum(len(fills[0][0].calls) for fills in members)
            count = max(round(calls / self._mode.pack), 1)
            yield from filter(None, (members[start::count] for start in range(count)))

    def _round(self, members: list[Fills], number: int) -> tuple[list[Case], Case, Program]:
        cases = [fills[number % len(fills)][0] for fills in members]
        pack = graph.union([graph.as_graph(case, len(steps(case)[0].results or ())) for case in cases])
        joined = [
            step if case.is_graph else step._replace(case=replace(step.case, probe=""))
            for case in cases
            for step in steps(case)
        ]
        return cases, pack, replace(program_of(pack, joined, self._adapter, self._device), is_pack=True)

    def _alone(self, fills: Fills, run: Run) -> dict[Case, Outcome]:
        outcomes = run(fills[:1])
        # A program that cannot be built would be tried again for every fill.
        should_raise = is_invalid(fills[0][0].probe)
        if not outcomes[0].fault or should_raise or self._mode.build == EAGER.build:
            outcomes += run(fills[1:])
        traits = set() if should_raise else _traits(fills[0][0])
        self._runs.update(traits)
        self._faults.update(traits if any(outcome.fault for outcome in outcomes) else ())
        return {case: outcome for (case, _), outcome in zip(fills, outcomes, strict=False)}

    def _apart(self, members: list[Fills], pack: Case, outcome: Outcome, run: Run) -> dict[Case, Outcome]:
        assert outcome.fault
        ends = itertools.accumulate(len(fills[0][0].calls) for fills in members)
        blamed = outcome.fault.call
        if blamed is None:
            halves = members[: len(members) // 2], members[len(members) // 2 :]
        else:
            place = next(place for place, end in enumerate(ends) if blamed < end)
            halves = [members[place]], members[:place] + members[place + 1 :]
        found = self.outcomes(halves[0], run) | self.outcomes(halves[1], run)
        # What neither half shows is a fault of the pack itself.
        kinds = {own.fault.kind for own in found.values() if own.fault}
        is_shown = kinds - {"exception"} or outcome.fault.kind in kinds
        return found if is_shown else found | {pack: outcome}

    def outcomes(self, members: list[Fills], run: Run) -> dict[Case, Outcome]:
        if len(members) == 1:
            return self._alone(members[0], run)
        rounds = [self._round(members, number) for number in range(max(map(len, members)))]
        found: dict[Case, Outcome] = {}
        for cases, pack, program in rounds:
            (outcome,) = run([(pack, program)])
            if outcome.fault:
                return found | self._apart(members, pack, outcome, run)
            names, start = iter(pack.tensors), 0
            for case in cases:
                end = start + (len(case.outputs) or len(steps(case)[0].results or ()))
                inputs = {next(names): name for name in case.tensors}
                found.setdefault(case, _part(outcome, inputs, slice(start, end), pack))
                start = end
        self._runs.update(name for fills in members for name in _traits(fills[0][0]))
        return found
