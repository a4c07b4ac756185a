"""What the sharded modes share: their options, their calls of the runner, and the placements that suit."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fuzzops.adapters.exemptions import Leniency, ProgramGap
from fuzzops.adapters.mode import Mode, Option
from fuzzops.core.case import Case, Ref, members
from fuzzops.core.probes import DISTRIBUTION, IN_PLACE
from fuzzops.core.tensor import Tensor

_RANKS = Option("ranks", (2, 3, 3, 4))
_PLACEMENT = Option(
    "placement",
    ("broadcast", "split 0", "split 0", "split -1", "split -1", "split 1", "partial"),
    per_tensor=True,
)
_READER = Option("reader", (0, -1))
"""The rank whose copy of the gathered results is judged."""
_LIFETIME = 20_000
"""Nothing is compiled, so nothing piles up, and new ranks are dear."""

KIND = "device.partition(':')[0]"


def placement_of_new(shape: str, *others: str) -> str:
    """A template. Options place only inputs, so a new tensor's lengths choose among its placements."""
    choices = f"[f'split {{axis}}' for axis, length in enumerate({shape}) if length >= 4] + {list(others)}"
    return f"({choices})[sum({shape}) % len({choices})]"


def writes(a: Any) -> bool:
    """Whether a call is in place, assigns to a tensor, or has statistics, rows or gradients to update."""
    targets = ("out", "key", "running_mean", "max_norm", "grad", "grads")
    return a.probe == IN_PLACE or any(getattr(a, name, None) is not None for name in targets)


def _may_divide_by_zero(case: Case) -> bool:
    for call in (call for call in case.calls if call.op == "div"):
        divisor = call.args["other"]
        if isinstance(divisor, Ref) and divisor.name not in case.tensors:
            return True
        if not np.all(case.tensors[divisor.name].values if isinstance(divisor, Ref) else divisor):
            return True
    return False


def _placed(case: Case, kind: str) -> Iterator[tuple[str, Tensor, int]]:
    """The inputs with a placement of this kind, each with its name and the axis that is split."""
    for name, tensor in case.tensors.items():
        own, _, axis = case.compile_options.option(_PLACEMENT.name, _PLACEMENT.default, name).partition(" ")
        if own == kind:
            yield name, tensor, int(axis or 0)


def _splits_a_missing_axis(case: Case) -> bool:
    return any(not -tensor.ndim <= axis < tensor.ndim for _, tensor, axis in _placed(case, "split"))


def has_an_empty_shard(case: Case) -> bool:
    ranks = case.compile_options.option(_RANKS.name, _RANKS.default)
    return not _splits_a_missing_axis(case) and any(
        tensor.shape[axis] < ranks for _, tensor, axis in _placed(case, "split")
    )


def _sums_a_negative_zero(case: Case) -> bool:
    parts = (part for _, x, _ in _placed(case, "partial") for part in (x.values.real, x.values.imag))
    return any((np.signbit(part) & (part == 0)).any() for part in parts)


def _may_scale_terms_by_infinity(case: Case) -> bool:
    """The terms of a partial sum may themselves be anything, unless it is also their factor."""
    scalars = [value for call in case.calls for value in members(call.args).values() if type(value) is float]
    for name, _, _ in _placed(case, "partial"):
        is_used_once = not case.is_graph and list(case.calls[0].operands.values()).count(name) == 1
        factors = [tensor.values for own, tensor in case.tensors.items() if own != name or not is_used_once]
        if not all(
            np.isfinite(factor).all() for factor in (np.array(scalars), *factors)
        ) or _may_divide_by_zero(case):
            return True
    return False


_EXEMPTIONS = (
    ProgramGap(_splits_a_missing_axis, "a tensor lacks the axis to split", source="a split is along an axis"),
    ProgramGap(
        _sums_a_negative_zero, "a partial sum loses the sign of a zero", source="IEEE 754: -0 + 0 is 0"
    ),
    ProgramGap(
        _may_scale_terms_by_infinity,
        "a product with a partial sum is taken term by term, which holds only for finite factors",
        source="IEEE 754: a term that is 0 gives NaN with an infinite factor",
    ),
    Leniency(
        DISTRIBUTION,
        "",
        "each rank has a generator of its own, and fuzzops seeds none of them",
        source="a seed holds for the process that sets it, and the ranks are others",
    ),
)


def sharded_mode(runner: str, gpus: str) -> Mode:
    """`runner` has `sharded` and `gradients`. `gpus` is the template of their number."""
    ranks = f"ranks=ranks if device == 'cpu' else min(ranks, {gpus}), reader=reader"
    return Mode(
        build=f"sharded(program, placement, wanted, {ranks}, kind={KIND}, imported=imported)",
        backward=f"gradients(upstreams, seeded, {ranks})",
        runners=("fuzzops.runners.ranks", f"fuzzops.runners.{runner}"),
        setup=(f"require_ranks(device, {gpus})",),
        takes_all_gpus=True,
        options=(_RANKS, _PLACEMENT, _READER),
        exemptions=_EXEMPTIONS,
        lifetime=_LIFETIME,
    )
