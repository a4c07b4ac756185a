"""Related ops tend to share a bug, so findings are crossed with new cases of their own and related ops."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from fuzzops.core import catalogue, dtypes
from fuzzops.core.case import Case
from fuzzops.core.features import features
from fuzzops.core.finding import Finding, Identity
from fuzzops.core.probes import HUGE, LONG, is_invalid
from fuzzops.core.target import Target
from fuzzops.core.tensor import Tensor
from fuzzops.core.triggers import removable
from fuzzops.generate.traits import is_sound, with_traits_of
from fuzzops.reference.expectation import is_valid

# Most cases should be new ones, since a mutant can only find what is near a known bug.
_CASES_PER_MUTANT = 16
# The elements of a finding that is crossed. The mutants of a larger one would cost as much as a batch.
_LARGEST_PARENT = 2**14
# Of an op's mutants, while there are findings that it has not had whole. That is the likeliest to fail.
_WHOLE_SHARE = 0.5
# Of a parent's traits. Over a half, so that a mutant mostly keeps what the bug needs.
_TRAIT_SHARE = 0.6


def _in_op_of(parent: Case, drawn: Case) -> Case:
    """The whole of `parent`, and from `drawn` only what its op needs besides."""
    op, first = catalogue.op_of(drawn), next(iter(parent.tensors.values()), None)
    args: dict[str, Any] = {}
    for name, value in drawn.args.items():
        if name in parent.args:
            args[name] = parent.args[name]
        elif op.parameters[name].accepts(op.parameters[name].default):
            args[name] = op.parameters[name].default
        else:
            args[name] = first if isinstance(value, Tensor) and first else value
    case = Case.of(drawn.op, args, drawn.upstream)
    # Only the op's own strategy knows which of its tensors have a gradient.
    tracked = {name for name, tensor in drawn.tensors.items() if tensor.requires_grad}
    tensors = {
        name: replace(tensor, requires_grad=name in tracked and tensor.dtype in dtypes.FORMATS)
        for name, tensor in case.tensors.items()
    }
    return replace(case, upstream=drawn.upstream).with_seeded([drawn.calls[0].seeded]).changed(tensors)


class Crossover:
    def __init__(self, rng: Generator) -> None:
        self._rng = rng
        self._by_family = defaultdict[str, list[Finding]](list)
        self._identities: set[Identity] = set()
        self._tried_whole = defaultdict[str, int](int)
        """For each op, how many of its family's findings it has had whole."""
        self._parents: dict[Case, Finding] = {}

    def learn(self, finding: Finding) -> None:
        case = finding.case
        suits = not (case.is_graph or case.probe in (HUGE, LONG) or is_invalid(case.probe))
        if (
            suits
            and catalogue.has(case)
            and case.elements <= _LARGEST_PARENT
            and finding.identity not in self._identities
        ):
            self._identities.add(finding.identity)
            self._by_family[catalogue.op_of(case).family].append(finding)

    def _crossed(self, op: str, findings: list[Finding], drawn: Case) -> tuple[Finding, Case]:
        if self._tried_whole[op] < len(findings) and self._rng.random() < _WHOLE_SHARE:
            self._tried_whole[op] += 1
            parent = findings[self._tried_whole[op] - 1]
            return parent, _in_op_of(parent.case, drawn)
        parent = findings[self._rng.integers(len(findings))]
        return parent, with_traits_of(parent.case, drawn, self._rng, _TRAIT_SHARE)

    def mutants(self, cases: Sequence[Case], allowed: Collection[str], backward: bool) -> Iterator[Case]:
        """Valid cases of the op of `cases`. Each has its parent's probe, if that is `allowed`."""
        self._parents.clear()
        op = catalogue.op_of(cases[0]) if cases else None
        # Only the references of the catalogue reject every call that is not valid.
        if not (op and op.in_balls and (findings := self._by_family[op.family])):
            return
        for _ in range(-(-len(cases) // _CASES_PER_MUTANT)):
            drawn = cases[int(self._rng.integers(len(cases)))]
            with np.errstate(all="ignore"):
                parent, case = self._crossed(op.name, findings, drawn)
            if case is drawn or not is_sound(case):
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
