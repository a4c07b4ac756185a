"""Gives drawn cases other forms: channels-last tensors, lazy views, and one tensor passed twice.

No strategy knows of them, so every op has them, a user's too.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from fuzzops.adapters.adapter import Adapter
from fuzzops.core import catalogue, probes
from fuzzops.core.case import CHANNELS_LAST_UPSTREAM, Case, Ref
from fuzzops.core.features import layout_of
from fuzzops.core.limits import UNLIMITED, Limits
from fuzzops.core.op import size_limit
from fuzzops.core.tensor import LAZY_DTYPES, NEGATIVE, Tensor, channels_last, dense_strides
from fuzzops.reference.expectation import is_valid, is_well_typed

# Each is of the cases that can have the form. Convolutions, pooling and norms have kernels of their own for
# channels-last, and whole models run in it.
_CHANNELS_LAST_SHARE, _LAZY_SHARE, _TWICE_SHARE = 0.2, 0.06, 0.06
_SHARES = (_CHANNELS_LAST_SHARE, _LAZY_SHARE, _TWICE_SHARE)
# A compiler that misreads a lazy view does so for every op, and each failure costs several compilations.
_SHARES_OF_PROGRAMS = (_CHANNELS_LAST_SHARE, _LAZY_SHARE / 3, _TWICE_SHARE)
# One tensor always gets the form, and each other so often. A mix takes other code than either kind alone.
_OTHER_TENSOR_SHARE = 0.5
# Of the channels-last cases with a gradient and no probe, those whose upstream gradient is so too.
_UPSTREAM_SHARE = 0.6
# A lazy view is usually resolved into a copy, which a call cannot do with the tensor that it writes to.
_LAZY_WHEN_WRITTEN = 4
# A tensor in the place of a smaller one may make a far larger result, as in an outer product.
_MOST_RESULT_ELEMENTS = 2**16


class Forms:
    def __init__(self, rng: Generator, adapters: Sequence[Adapter], limits: Limits = UNLIMITED) -> None:
        """For the targets that have `adapters`, and cases that are within `limits`."""
        self._rng, self._limits = rng, limits
        self._has_lazy_views = any(adapter.lazy_views for adapter in adapters) and not limits.contiguous
        self._has_kernel = any(adapter.is_kernel for adapter in adapters)

    def of_each(self, cases: Sequence[Case]) -> list[Case]:
        """For eager calls. Most stay as they are, and cost next to nothing."""
        formed, chances = list(cases), self._rng.random((len(cases), len(_SHARES))) / _SHARES
        for place in np.flatnonzero((chances < (1, _LAZY_WHEN_WRITTEN, 1)).any(1)).tolist():
            case, (for_layout, for_lazy, for_twice) = cases[place], chances[place].tolist()
            for_lazy /= _LAZY_WHEN_WRITTEN if probes.written_input(case) else 1
            (case,) = self._formed([case], for_layout < 1, for_lazy < 1, for_twice < 1)
            is_image = for_layout < 1 and any(channels_last(tensor.shape) for tensor in case.tensors.values())
            if is_image and not case.probe:
                case = case.with_probe(self.upstream_probe(bool(case.upstream), _UPSTREAM_SHARE), case.guard)
            formed[place] = case
        return formed

    def of_all(self, fills: list[Case]) -> list[Case]:
        """For the fills of a program, which must have one form to share a compilation."""
        # Whether a write reaches a view depends on the layout that the graph was drawn for.
        if not fills or any(call.in_place for call in fills[0].calls):
            return fills
        return self._formed(fills, *(self._rng.random(len(_SHARES)) < _SHARES_OF_PROGRAMS).tolist())

    def upstream_probe(self, has_backward: bool, share: float = _CHANNELS_LAST_SHARE) -> str:
        """For a case, or a batch of programs, that has no other probe. Mostly none."""
        is_drawn = has_backward and not self._limits.contiguous and self._rng.random() < share
        return CHANNELS_LAST_UPSTREAM if is_drawn else ""

    def _formed(self, fills: list[Case], is_channels_last: bool, is_lazy: bool, is_twice: bool) -> list[Case]:
        if probes.is_invalid(fills[0].probe):
            return fills
        if is_twice:
            fills = self._passing_twice(fills)
        if is_channels_last and not self._limits.contiguous:
            fills = self._in_channels_last(fills)
        return self._with_lazy_views(fills) if is_lazy and self._has_lazy_views else fills

    def _some(self, names: Sequence[str]) -> list[str]:
        chances = self._rng.random(len(names)).tolist() if names else []
        return [
            name
            for name, chance in zip(names, chances, strict=True)
            if chance < _OTHER_TENSOR_SHARE or chance == min(chances)
        ]

    def _in_channels_last(self, fills: list[Case]) -> list[Case]:
        able = [name for name, tensor in fills[0].tensors.items() if channels_last(tensor.shape)]
        if not able:
            return fills
        # The first is the image, by whose layout a kernel is chosen.
        names = dict.fromkeys([able[0], *self._some(able)])
        return [case.changed({name: _channels_last(case.tensors[name]) for name in names}) for case in fills]

    def _view_for(self, tensor: Tensor) -> str:
        view = next((view for view, able in LAZY_DTYPES.items() if tensor.dtype in able), "")
        # A user's negative view is `z.conj().imag`, which has gaps, so `.contiguous()` rightly resolves it.
        if view == NEGATIVE and self._has_kernel and not layout_of(tensor).is_stepped:
            return ""
        return view

    def _with_lazy_views(self, fills: list[Case]) -> list[Case]:
        views = {name: view for name, tensor in fills[0].tensors.items() if (view := self._view_for(tensor))}
        if not (names := self._some(list(views))):
            return fills
        return [
            case.changed({name: replace(case.tensors[name], lazy=views[name]) for name in names})
            for case in fills
        ]

    def _pairs(self, case: Case) -> Iterator[tuple[str, str]]:
        """Each tensor, with a later one for which it may stand."""
        op, written = catalogue.op_of(case), (*self._limits.writes, *self._limits.clobbers)
        # Only the references of the catalogue reject every call that is not valid.
        is_checked = op.in_balls and not op.is_traced and self._limits == UNLIMITED
        for (name, tensor), (twin, other) in itertools.combinations(case.tensors.items(), 2):
            ours, theirs = op.parameter(name), op.parameter(twin)
            roles = {ours.role, theirs.role}
            if "written" in roles or ours.name in written or theirs.name in written:
                continue
            is_alike = tensor.shape == other.shape or (is_checked and tensor.ndim == other.ndim)
            if is_alike and tensor.dtype == other.dtype and (len(roles) == 1 or "selector" not in roles):
                yield name, twin

    def _passing_twice(self, fills: list[Case]) -> list[Case]:
        first = fills[0]
        if first.is_graph or len(first.tensors) < 2 or first.probe in probes.LARGER:
            return fills
        op = catalogue.op_of(first)
        # Only a user's strategy knows which values each of its op's arguments may have.
        if not (pairs := list(self._pairs(first)) if op.in_balls or self._limits.inputs else []):
            return fills
        name, twin = pairs[int(self._rng.integers(len(pairs)))]
        formed = [_passed_again(case, name, twin) for case in fills]
        with size_limit(max(_MOST_RESULT_ELEMENTS, first.elements)):
            valid = [case for case in formed if is_well_typed(case) and (op.is_traced or is_valid(case))]
        return valid or fills


def _channels_last(tensor: Tensor) -> Tensor:
    strides = channels_last(tensor.shape)
    return replace(tensor, strides=None if strides == dense_strides(tensor.shape) else strides, offset=0)


def _passed_again(case: Case, name: str, twin: str) -> Case:
    """It has a gradient only if both had: an op need not be differentiable in all its arguments."""
    tensor = case.tensors[name]
    return case.changed(
        {name: tensor if case.tensors[twin].requires_grad else tensor.untracked(), twin: Ref(name)}
    )
