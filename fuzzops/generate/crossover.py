"""A bug tends to have siblings, so findings are crossed with new cases of their own and related ops."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case, Tensor
from fuzzops.core.features import features, removable
from fuzzops.core.finding import Finding, Identity
from fuzzops.core.probes import HUGE, is_invalid
from fuzzops.core.target import Target
from fuzzops.generate.grafting import grafted, is_sound
from fuzzops.reference.expectation import is_valid

_CASES_PER_MUTANT = 16
_LARGEST_SEED = 2**14


def _transplanted(seed: Case, donor: Case) -> Case:
    """The whole of the seed, and from the donor only what its op needs besides."""
    op, first = catalogue.op_of(donor), next(iter(seed.tensors.values()), None)
    args: dict[str, Any] = {}
    for name, value in donor.args.items():
        if name in seed.args:
            args[name] = seed.args[name]
        elif op.parameters[name].accepts(op.parameters[name].default):
            args[name] = op.parameters[name].default
        else:
            args[name] = first if isinstance(value, Tensor) and first else value
    case = Case.of(donor.op, args, donor.upstream)
    # Only the op's own strategy knows which of its tensors have a gradient.
    tracked = {name for name, tensor in donor.tensors.items() if tensor.requires_grad}
    tensors = {
        name: replace(tensor, requires_grad=name in tracked and tensor.dtype in dtypes.FORMATS)
        for name, tensor in case.tensors.items()
    }
    return replace(case, upstream=donor.upstream).with_seeded([donor.calls[0].seeded]).changed(tensors)


class Crossover:
    def __init__(self, rng: Generator) -> None:
        self._rng = rng
        self._seeds = defaultdict[str, list[Finding]](list)
        self._identities: set[Identity] = set()
        self._transplants = defaultdict[str, int](int)
        """For each op, how many of its family's seeds it has had whole."""
        self._parents: dict[Case, Finding] = {}

    def learn(self, finding: Finding) -> None:
        case = finding.case
        suits = not (case.is_graph or case.probe == HUGE or is_invalid(case.probe))
        if (
            suits
            and catalogue.has(case)
            and case.elements <= _LARGEST_SEED
            and finding.identity not in self._identities
        ):
            self._identities.add(finding.identity)
            self._seeds[catalogue.op_of(case).family].append(finding)

    def _crossed(self, op: str, seeds: list[Finding], donor: Case) -> tuple[Finding, Case]:
        if self._transplants[op] < len(seeds) and self._rng.random() < 0.5:
            self._transplants[op] += 1
            parent = seeds[self._transplants[op] - 1]
            return parent, _transplanted(parent.case, donor)
        own = [seed for seed in seeds if seed.op == op] if self._rng.random() < 0.3 else []
        parent = (own or seeds)[self._rng.integers(len(own or seeds))]
        return parent, grafted(parent.case, donor, self._rng, 0.6)

    def mutants(self, donors: Sequence[Case], allowed: Collection[str], backward: bool) -> Iterator[Case]:
        """Valid cases of the donors' op. Each has its parent's probe, if that is `allowed`."""
        self._parents.clear()
        op = catalogue.op_of(donors[0]) if donors else None
        # Only the references of the catalogue reject every call that is not valid.
        if not (op and op.in_balls and (seeds := self._seeds[op.family])):
            return
        for _ in range(-(-len(donors) // _CASES_PER_MUTANT)):
            donor = donors[int(self._rng.integers(len(donors)))]
            with np.errstate(all="ignore"):
                parent, case = self._crossed(op.name, seeds, donor)
            if case is donor or not is_sound(case):
                continue
            probe = parent.case.probe if parent.case.probe in allowed else ""
            case = replace(case if backward else case.forward_only(), probe=probe)
            if is_valid(case):
                self._parents[case] = parent
                yield case

    def repeats(self, case: Case, target: Target) -> bool:
        """Whether a mutant would only show its parent's bug again."""
        parent = self._parents.get(case)
        is_home = parent and (parent.op, parent.target.kind) == (case.op, target.kind)
        return bool(parent and is_home and removable(parent.identity.trigger) <= features(case))
