"""A program on OneFlow's global tensors, over ranks that stay for the next program."""

import ctypes
import fcntl
import os
import socket
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
import oneflow as flow

from fuzzops.runners.ranks import Ranks, pack, share, unpack

_POOLS: dict[int, Ranks] = {}
_CLONE_NEWUSER, _CLONE_NEWNET, _SIOCSIFFLAGS, _IFF_UP = 0x10000000, 0x40000000, 0x8914, 1


def _isolate(before: list[int]) -> None:
    """OneFlow's ranks always listen on every interface, so they get a network that has only loopback."""
    libc = ctypes.CDLL(None, use_errno=True)
    if before:
        spaces = [os.open(f"/proc/{before[0]}/ns/{name}", os.O_RDONLY) for name in ("user", "net")]
        failed = any(libc.setns(space, 0) for space in spaces)
    else:
        failed = libc.unshare(_CLONE_NEWUSER | _CLONE_NEWNET)
    if failed:
        raise OSError(ctypes.get_errno(), "no private network")
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


def require_isolation() -> None:
    if not (pid := os.fork()):
        try:
            _isolate([])
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(pid, 0)[1]:
        raise RuntimeError(
            "OneFlow's ranks would listen on every interface: allow user namespaces, as `unshare -rn` needs"
        )


def layout(placement: str, ndim: int, kind: str) -> dict[str, Any]:
    """The keywords that make a tensor global."""
    if placement.startswith("split"):
        sbp = flow.sbp.split(int(placement.split()[1]) % ndim)
    else:
        sbp = flow.sbp.partial_sum if placement == "partial" else flow.sbp.broadcast
    return {"placement": flow.placement.all(kind), "sbp": sbp}


def _spread(sent: tuple[Any, str], placement: str, kind: str) -> Any:
    array, dtype = sent
    rank, size = flow.env.get_rank(), flow.env.get_world_size()
    keywords = layout(placement, array.ndim, kind)
    if placement == "partial":
        array = np.where(share(array.shape, rank, size), array, np.zeros_like(array))
    elif placement != "broadcast":
        array = np.array_split(array, size, int(placement.split()[1]))[rank].copy()
    return flow.tensor(array, device=kind).to(getattr(flow, dtype)).to_global(**keywords)


def _gathered(value: Any) -> Any:
    return value.to_global(sbp=flow.sbp.broadcast) if getattr(value, "is_global", False) else value


def _sendable(value: Any) -> Any:
    if not flow.is_tensor(value):
        return value
    local = value.detach().to_local() if value.is_global else value.detach()
    return local.numpy(), str(value.dtype).removeprefix("oneflow.")


def _received(value: Any) -> Any:
    return flow.tensor(value[0]).to(getattr(flow, value[1])) if isinstance(value, tuple) else value


def _forward(state: Any, program: Any, inputs: Any, placements: Any, wanted: Any, kind: str) -> Any:
    spread = [_spread(tensor, how, kind) for tensor, how in zip(inputs, placements, strict=True)]
    state.kind, state.leaves = kind, [spread[place].requires_grad_() for place in wanted]
    state.results = [_gathered(tensor) for tensor in unpack(program)(*spread)]
    return [_sendable(result) for result in state.results]


def _backward(state: Any, upstreams: list[Any], seeded: list[int]) -> Any:
    pairs = [
        (state.results[place], _spread(tensor, "broadcast", state.kind))
        for place, tensor in zip(seeded, upstreams, strict=True)
        if state.results[place].requires_grad
    ]
    if pairs:
        flow.autograd.backward(*zip(*pairs, strict=True))
    return [_sendable(_gathered(leaf.grad)) for leaf in state.leaves]


def _pool(size: int, imported: Sequence[str]) -> Ranks:
    def prepare(before: list[int]) -> None:
        _isolate(before)
        rank = str(len(before))
        os.environ.update(RANK=rank, LOCAL_RANK=rank, WORLD_SIZE=str(size), NCCL_SOCKET_IFNAME="lo")
        os.environ.update(MASTER_ADDR="127.0.0.1", MASTER_PORT="29500", no_grpc_proxy="127.0.0.1")

    if size not in _POOLS or not _POOLS[size].pids:
        _POOLS[size] = Ranks(size, prepare, False, ["oneflow", *imported])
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
        args = pack(program), [_sendable(tensor) for tensor in inputs], placements, wanted, kind
        return [_received(tensor) for tensor in _pool(ranks, imported).call(_forward, *args)[reader]]

    return compiled


def gradients(upstreams: Sequence[Any], seeded: Sequence[int], *, ranks: int, reader: int) -> Any:
    """Of the last call."""
    found = _POOLS[ranks].call(_backward, [_sendable(tensor) for tensor in upstreams], seeded)[reader]
    return [_received(tensor) for tensor in found]
