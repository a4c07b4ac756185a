"""What the sharded modes share: their options, their calls of the runner, and the placements that suit."""

import math
from collections.abc import Callable

import numpy as np

from fuzzops.adapters.mode import Mode, Option
from fuzzops.core.case import Case, Ref, members
from fuzzops.core.probes import DISTRIBUTION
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


def _may_divide_by_zero(case: Case) -> bool:
    for call in (call for call in case.calls if call.op == "div"):
        divisor = call.args["other"]
        if isinstance(divisor, Ref) and divisor.name not in case.tensors:
            return True
        if not np.all(case.tensors[divisor.name].values if isinstance(divisor, Ref) else divisor):
            return True
    return False


def _is_finite(case: Case) -> bool:
    scalars = (
        member for call in case.calls for member in members(call.args).values() if isinstance(member, float)
    )
    return all(map(math.isfinite, scalars)) and all(
        np.isfinite(t.values).all() for t in case.tensors.values()
    )


def _has_no_terms(tensor: Tensor, case: Case) -> str | None:
    if tensor.dtype == "bool":
        return "truth values have no partial sum"
    if any((np.signbit(part) & (part == 0)).any() for part in (tensor.values.real, tensor.values.imag)):
        return "a partial sum loses the sign of a zero"
    if not _is_finite(case) or _may_divide_by_zero(case):
        return "a product with a partial sum is taken term by term, which holds only for finite factors"
    return None


def _unable(empty_shards: bool) -> Callable[[Case], str | None]:
    def reason(case: Case) -> str | None:
        if case.probe == DISTRIBUTION:
            return "each rank has a generator of its own, and fuzzops seeds none of them"
        ranks = case.compile_options.option(_RANKS.name, _RANKS.default)
        for name, tensor in case.tensors.items():
            kind, _, axis = case.compile_options.option(_PLACEMENT.name, _PLACEMENT.default, name).partition(
                " "
            )
            if kind == "partial" and (found := _has_no_terms(tensor, case)):
                return found
            if kind == "split" and not -tensor.ndim <= int(axis) < tensor.ndim:
                return "a tensor lacks the axis to split"
            if kind == "split" and not empty_shards and tensor.shape[int(axis)] < ranks:
                return "a split must leave every rank a part"
        return None

    return reason


def sharded_mode(runner: str, gpus: str, *, empty_shards: bool) -> Mode:
    """`runner` has `sharded` and `gradients`. `gpus` is the template of their number."""
    ranks = f"ranks=ranks if device == 'cpu' else min(ranks, {gpus}), reader=reader"
    return Mode(
        build=f"sharded(program, placement, wanted, {ranks}, kind={KIND}, imported=imported)",
        backward=f"gradients(upstreams, seeded, {ranks})",
        runners=("fuzzops.runners.ranks", f"fuzzops.runners.{runner}"),
        setup=(f"require_ranks(device, {gpus})",),
        takes_all_gpus=True,
        options=(_RANKS, _PLACEMENT, _READER),
        unable=_unable(empty_shards),
        lifetime=_LIFETIME,
    )
