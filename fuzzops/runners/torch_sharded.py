"""A program on DTensors, over ranks that stay for the next program."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Sequence
from typing import Any

import torch
import torch.distributed as dist
import torch.distributed.tensor as dtensor

from fuzzops.runners.ranks import Ranks, pack, share, unpack

_POOLS: dict[int, Ranks] = {}
_TOO_MANY = "too many placements to try"


def layout(placement: str) -> list[Any]:
    if placement.startswith("split"):
        return [dtensor.Shard(int(placement.split()[1]))]
    return [dtensor.Partial() if placement == "partial" else dtensor.Replicate()]


def spread(tensor: Any, placement: str) -> Any:
    """A tensor of which every rank has a copy, as a DTensor. Nothing is sent."""
    if placement != "partial":
        return dtensor.distribute_tensor(tensor, placements=layout(placement), src_data_rank=None)
    mine = torch.tensor(share(tensor.shape, dist.get_rank(), dist.get_world_size()), device=tensor.device)
    return dtensor.DTensor.from_local(tensor.masked_fill(~mine, 0), placements=layout(placement))


def _bound_the_search() -> None:
    """For an op without a rule, DTensor traces its decomposition on every combination of placements.

    That can take minutes, and would pass for a deadlock. After an error here it says that there is no rule.
    """
    module = sys.modules.get("torch.distributed.tensor._decompositions")
    owner: Any = getattr(module, "DecompShardingStrategy", None)
    if candidates := getattr(owner, "_get_candidate_placements", None):

        def few(schema: Any) -> Any:
            if len(found := candidates(schema)) > 300:
                raise NotImplementedError(_TOO_MANY)
            return found

        owner._get_candidate_placements = staticmethod(few)


def _bounded(function: Any, *args: Any, **keywords: Any) -> Any:
    """A search that was given up is told apart from a rule that is missing."""
    try:
        return function(*args, **keywords)
    except NotImplementedError as error:
        if str(error.__cause__) == _TOO_MANY:
            raise NotImplementedError(_TOO_MANY) from None
        raise


def _join(state: Any, size: int, path: str, kind: str) -> None:
    rank = int(os.environ["RANK"])
    if kind == "cuda":
        torch.cuda.set_device(rank)
        torch.backends.cudnn.allow_tf32 = False
        torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
        torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
    _bound_the_search()
    backend = "nccl" if kind == "cuda" else "gloo"
    dist.init_process_group(backend, store=dist.FileStore(path, size), rank=rank, world_size=size)
    state.kind, state.mesh = kind, dtensor.init_device_mesh(kind, (size,)).__enter__()


def _gathered(value: Any) -> Any:
    return value.full_tensor() if isinstance(value, dtensor.DTensor) else value


def _sendable(values: Sequence[Any]) -> list[Any]:
    return [value.detach().to("cpu", copy=True) if torch.is_tensor(value) else value for value in values]


def _forward(state: Any, program: Any, inputs: list[Any], placements: list[str], wanted: list[int]) -> Any:
    state.inputs = [
        spread(tensor.to(state.kind), how) for tensor, how in zip(inputs, placements, strict=True)
    ]
    state.leaves = [state.inputs[place].requires_grad_() for place in wanted]
    state.results = [_gathered(tensor) for tensor in _bounded(unpack(program), *state.inputs)]
    return _sendable(state.results)


def _backward(state: Any, upstreams: list[Any], seeded: list[int]) -> Any:
    results, upstreams = [state.results[place] for place in seeded], [u.to(state.kind) for u in upstreams]
    found = _bounded(torch.autograd.grad, results, state.leaves, upstreams, allow_unused=True)
    return _sendable([_gathered(tensor) for tensor in found])


def _prepare(before: list[int]) -> None:
    os.environ.update(RANK=str(len(before)), GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")


def _pool(size: int, kind: str, imported: Sequence[str]) -> Ranks:
    if size not in _POOLS or not _POOLS[size].pids:
        # A file without a name is not left behind by a kill. Every rank inherits its descriptor.
        with tempfile.TemporaryFile() as store:
            os.set_inheritable(store.fileno(), True)
            _POOLS[size] = Ranks(size, _prepare, kind == "cpu", imported)
            path = f"/proc/self/fd/{store.fileno()}"
            _POOLS[size].call(_join, size, path, kind)
    return _POOLS[size]


def sharded(
    program: Any,
    placements: list[str],
    wanted: Sequence[int],
    *,
    ranks: int,
    reader: int,
    kind: str,
    imported: Sequence[str],
) -> Any:
    def compiled(*inputs: Any) -> Any:
        pool = _pool(ranks, kind, imported)
        return pool.call(_forward, pack(program), _sendable(inputs), placements, wanted)[reader]

    return compiled


def gradients(upstreams: Sequence[Any], seeded: Sequence[int], *, ranks: int, reader: int) -> Any:
    """Of the last call."""
    return _POOLS[ranks].call(_backward, _sendable(upstreams), seeded)[reader]
