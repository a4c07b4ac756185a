# bincount gives a result of the wrong shape (placement=split)
# Found by fuzzops on oneflow/sharded 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import contextlib
import ctypes
import importlib
import marshal
import math
import os
import pickle
import re
import signal
import sys
import tempfile
import traceback
import types
from multiprocessing import connection
import fcntl
import socket
import struct

_PR_SET_PDEATHSIG = 1
_GRACE_SECONDS = 1.0
_LOST_PEER = 'closed by peer|reset by peer|Broken pipe|io_event_poller|socket_\\w+_helper|rpc_client'
_BOOT = 'import importlib, marshal, os, pickle, sys, types\nfrom multiprocessing.connection import Connection\npipe = Connection(int(sys.argv[1]))\nsys.path[:], imported, unpack, parcel = pipe.recv()\nlist(map(importlib.import_module, imported))\ntypes.FunctionType(marshal.loads(unpack), globals())(parcel)(pipe)'
def share(shape, rank, size):
    return (np.arange(math.prod(shape)) % size == rank).reshape(shape)

def pack(function, parcel=None):
    parcel = {} if parcel is None else parcel
    parcel[function.__name__] = ('code', marshal.dumps(function.__code__))
    codes = [function.__code__]
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, types.CodeType)]
        for name in code.co_names:
            value = None if name in parcel else function.__globals__.get(name)
            if isinstance(value, types.FunctionType):
                pack(value, parcel)
            elif isinstance(value, (types.ModuleType, str)):
                parcel[name] = ('text', value) if isinstance(value, str) else ('module', value.__name__)
    return parcel

def unpack(parcel):
    scope = {'__name__': 'rank', '__builtins__': importlib.import_module('builtins')}
    for name, (kind, value) in parcel.items():
        if kind == 'code':
            value = types.FunctionType(marshal.loads(value), scope)
        scope[name] = importlib.import_module(value) if kind == 'module' else value
    return scope[next(iter(parcel))]

def _serve(pipe):
    state = types.SimpleNamespace()
    while True:
        parcel, args = pickle.loads(pipe.recv_bytes())
        try:
            answer = (None, unpack(parcel)(state, *args))
        except Exception as error:
            answer = ((type(error).__name__, str(error)), None)
        pipe.send_bytes(pickle.dumps(answer))

class Ranks:

    def __init__(self, size, prepare, fork, imported):
        self.pids = []
        self._pipes = []
        self._logs = [tempfile.TemporaryFile() for _ in range(size)]
        for log in self._logs:
            ours, theirs = connection.Pipe()
            if not (pid := os.fork()):
                try:
                    ours.close()
                    os.dup2(log.fileno(), 1)
                    os.dup2(log.fileno(), 2)
                    prepare(self.pids)
                    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
                    theirs.send(None)
                    if not fork:
                        os.set_inheritable(theirs.fileno(), True)
                        os.execv(sys.executable, [sys.executable, '-c', _BOOT, str(theirs.fileno())])
                    _serve(theirs)
                except BaseException:
                    traceback.print_exc()
                finally:
                    os._exit(1)
            theirs.close()
            self.pids.append(pid)
            self._pipes.append(ours)
            try:
                ours.recv()
            except EOFError:
                self._die([len(self.pids) - 1])
            if not fork:
                ours.send((sys.path, imported, marshal.dumps(unpack.__code__), pack(_serve)))

    def close(self):
        for pid in self.pids:
            os.kill(pid, signal.SIGKILL)
        pids, self.pids = (self.pids, [])
        return [os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) for pid in pids]

    def _die(self, dead):
        for rank in dead:
            os.waitid(os.P_PID, self.pids[rank], os.WEXITED | os.WNOWAIT)
        statuses = self.close()
        words = [os.pread(log.fileno(), 1 << 20, 0).decode(errors='replace') for log in self._logs]
        rank = min(dead, key=lambda each: (bool(re.search(_LOST_PEER, words[each])), each))
        print(f'{words[rank]}\nrank {rank} ended with status {statuses[rank]}', file=sys.stderr, flush=True)
        if statuses[rank] < 0:
            with contextlib.suppress(OSError):
                signal.signal(-statuses[rank], signal.SIG_DFL)
            signal.raise_signal(-statuses[rank])
        os._exit(statuses[rank] or 1)

    def call(self, function, *args):
        request = pickle.dumps((pack(function), args))
        for pipe, log in zip(self._pipes, self._logs, strict=True):
            log.seek(0)
            log.truncate()
            with contextlib.suppress(OSError):
                pipe.send_bytes(request)
        answers = {}
        errors = []
        while (waiting := [pipe for rank, pipe in enumerate(self._pipes) if rank not in answers]):
            if not (ready := connection.wait(waiting, _GRACE_SECONDS if errors else None)):
                break
            for rank in map(self._pipes.index, ready):
                try:
                    answers[rank] = pickle.loads(self._pipes[rank].recv_bytes())
                except (EOFError, OSError):
                    self._die([rank for rank, each in enumerate(self._pipes) if _has_ended(each)])
            errors = [answers[rank][0] for rank in sorted(answers) if answers[rank][0]]
        if errors:
            if errors != errors[:1] * len(self._pipes):
                self.close()
            raise type(errors[0][0], (Exception,), {})(errors[0][1])
        return [answers[rank][1] for rank in sorted(answers)]

def _has_ended(pipe):
    try:
        while pipe.poll():
            pipe.recv_bytes()
    except (EOFError, OSError):
        return True
    return False

def require_ranks(device, gpus):
    if sys.platform != 'linux':
        raise RuntimeError('ranks need Linux, which ends them together with their worker')
    if device != 'cpu' and (not device.startswith('cuda') or gpus < 2):
        raise RuntimeError(f'ranks need the CPU, or a CUDA device each, of which there are {gpus}')

_POOLS = {}
_CLONE_NEWUSER, _CLONE_NEWNET, _SIOCSIFFLAGS, _IFF_UP = (268435456, 1073741824, 35092, 1)
def _isolate(before):
    libc = ctypes.CDLL(None, use_errno=True)
    if before:
        spaces = [os.open(f'/proc/{before[0]}/ns/{name}', os.O_RDONLY) for name in ('user', 'net')]
        failed = any((libc.setns(each, 0) for each in spaces))
    else:
        failed = libc.unshare(_CLONE_NEWUSER | _CLONE_NEWNET)
    if failed:
        raise OSError(ctypes.get_errno(), 'no private network')
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack('16sH22x', b'lo', _IFF_UP))

def require_isolation():
    if not (pid := os.fork()):
        try:
            _isolate([])
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(pid, 0)[1]:
        raise RuntimeError("OneFlow's ranks would listen on every interface: allow user namespaces, as `unshare -rn` needs")

def layout(placement, ndim, kind):
    if placement.startswith('split'):
        sbp = flow.sbp.split(int(placement.split()[1]) % ndim)
    else:
        sbp = flow.sbp.partial_sum if placement == 'partial' else flow.sbp.broadcast
    return {'placement': flow.placement.all(kind), 'sbp': sbp}

def _spread(sent, placement, kind):
    array, dtype = sent
    rank, size = (flow.env.get_rank(), flow.env.get_world_size())
    keywords = layout(placement, array.ndim, kind)
    if placement == 'partial':
        array = np.where(share(array.shape, rank, size), array, np.zeros_like(array))
    elif placement != 'broadcast':
        array = np.array_split(array, size, int(placement.split()[1]))[rank].copy()
    return flow.tensor(array, device=kind).to(getattr(flow, dtype)).to_global(**keywords)

def _gathered(value):
    return value.to_global(sbp=flow.sbp.broadcast) if getattr(value, 'is_global', False) else value

def _sendable(value):
    if not flow.is_tensor(value):
        return value
    local = value.detach().to_local() if value.is_global else value.detach()
    return (local.numpy(), str(value.dtype).removeprefix('oneflow.'))

def _received(value):
    return flow.tensor(value[0]).to(getattr(flow, value[1])) if isinstance(value, tuple) else value

def _forward(state, program, inputs, placements, wanted, kind):
    spread = [_spread(each, how, kind) for each, how in zip(inputs, placements, strict=True)]
    state.kind, state.leaves = (kind, [spread[place].requires_grad_() for place in wanted])
    state.results = [_gathered(each) for each in unpack(program)(*spread)]
    return [_sendable(each) for each in state.results]

def _pool(size, imported):

    def prepare(before):
        _isolate(before)
        rank = str(len(before))
        os.environ.update(RANK=rank, LOCAL_RANK=rank, WORLD_SIZE=str(size), NCCL_SOCKET_IFNAME='lo')
        os.environ.update(MASTER_ADDR='127.0.0.1', MASTER_PORT='29500', no_grpc_proxy='127.0.0.1')
    if size not in _POOLS or not _POOLS[size].pids:
        _POOLS[size] = Ranks(size, prepare, False, ['oneflow', *imported])
    return _POOLS[size]

def sharded(program, placements, wanted, *, ranks, reader, kind, imported):

    def compiled(*inputs):
        args = (pack(program), [_sendable(each) for each in inputs], placements, wanted, kind)
        return [_received(each) for each in _pool(ranks, imported).call(_forward, *args)[reader]]
    return compiled

def program(x):
    return (flow.bincount(x, None, 0),)

require_ranks('cpu', flow.cuda.device_count())
require_isolation()
x = flow.tensor(np.array([0, 2], 'int64'), device='cpu')
compiled = sharded(program, ['split -1'], (), ranks=2, reader=0, kind='cpu', imported=())
result = compiled(x)
actual = (str(result[0].dtype).removeprefix('oneflow.'), tuple(result[0].shape))
expected = ('int64', (3,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
