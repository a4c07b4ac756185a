# hinge_embedding_loss raises RuntimeError (placement=partial)
# Found by fuzzops on torch/sharded 2.13.0+cpu. Exits with 0 once the bug is gone.
import contextlib
import ctypes
import os
import signal
import sys
import numpy as np
import torch
import torch.nn.functional as F
import re
import importlib
import marshal
import math
import pickle
import tempfile
import traceback
import types
from multiprocessing import connection
import torch.distributed as dist
import torch.distributed.tensor as dtensor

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
        codes += [constant for constant in code.co_consts if isinstance(constant, types.CodeType)]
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
        rank = min(dead, key=lambda rank_id: (bool(re.search(_LOST_PEER, words[rank_id])), rank_id))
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
                    self._die([rank for rank, pipe in enumerate(self._pipes) if _has_ended(pipe)])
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
_TOO_MANY = 'too many placements to try'
def layout(placement):
    if placement.startswith('split'):
        return [dtensor.Shard(int(placement.split()[1]))]
    return [dtensor.Partial() if placement == 'partial' else dtensor.Replicate()]

def spread(tensor, placement):
    if placement != 'partial':
        return dtensor.distribute_tensor(tensor, placements=layout(placement), src_data_rank=None)
    mine = torch.tensor(share(tensor.shape, dist.get_rank(), dist.get_world_size()), device=tensor.device)
    return dtensor.DTensor.from_local(tensor.masked_fill(~mine, 0), placements=layout(placement))

def _bound_the_search():
    module = sys.modules.get('torch.distributed.tensor._decompositions')
    owner = getattr(module, 'DecompShardingStrategy', None)
    if (candidates := getattr(owner, '_get_candidate_placements', None)):
        def few(schema):
            if len((found := candidates(schema))) > 300:
                raise NotImplementedError(_TOO_MANY)
            return found
        owner._get_candidate_placements = staticmethod(few)

def _bounded(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except NotImplementedError as error:
        if str(error.__cause__) == _TOO_MANY:
            raise NotImplementedError(_TOO_MANY) from None
        raise

def _join(state, size, path, kind):
    rank = int(os.environ['RANK'])
    if kind == 'cuda':
        torch.cuda.set_device(rank)
        torch.backends.cudnn.allow_tf32 = False
        torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
        torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
    _bound_the_search()
    backend = 'nccl' if kind == 'cuda' else 'gloo'
    dist.init_process_group(backend, store=dist.FileStore(path, size), rank=rank, world_size=size)
    state.kind, state.mesh = (kind, dtensor.init_device_mesh(kind, (size,)).__enter__())

def _gathered(value):
    return value.full_tensor() if isinstance(value, dtensor.DTensor) else value

def _sendable(values):
    return [value.detach().to('cpu', copy=True) if torch.is_tensor(value) else value for value in values]

def _forward(state, program, inputs, placements, wanted):
    state.inputs = [spread(tensor.to(state.kind), how) for tensor, how in zip(inputs, placements, strict=True)]
    state.leaves = [state.inputs[place].requires_grad_() for place in wanted]
    state.results = [_gathered(tensor) for tensor in _bounded(unpack(program), *state.inputs)]
    return _sendable(state.results)

def _prepare(before):
    os.environ.update(RANK=str(len(before)), GLOO_SOCKET_IFNAME='lo', NCCL_SOCKET_IFNAME='lo')

def _pool(size, kind, imported):
    if size not in _POOLS or not _POOLS[size].pids:
        with tempfile.TemporaryFile() as store:
            os.set_inheritable(store.fileno(), True)
            _POOLS[size] = Ranks(size, _prepare, kind == 'cpu', imported)
            path = f'/proc/self/fd/{store.fileno()}'
            _POOLS[size].call(_join, size, path, kind)
    return _POOLS[size]

def sharded(program, placements, wanted, *, ranks, reader, kind, imported):
    def compiled(*inputs):
        pool = _pool(ranks, kind, imported)
        return pool.call(_forward, pack(program), _sendable(inputs), placements, wanted)[reader]
    return compiled

def program(x, target):
    return (F.hinge_embedding_loss(x, target, 1.0, reduction='none'),)

require_ranks('cpu', torch.cuda.device_count())
print('expected: [1.0]')
print('actual, when found: RuntimeError: aten.clamp_min_.default: in-place operations that require placement changes are not supported. The input has placement (Partial(sum),), but no valid strategy preserves this placement. Please use the out-of-place version of this operation instead.', flush=True)
x = torch.from_numpy(np.array([1.0], 'float32'))
target = torch.from_numpy(np.array([1.0], 'float32'))
compiled = sharded(program, ['partial', 'broadcast'], (), ranks=2, reader=0, kind='cpu', imported=())
result = compiled(x, target)
print('actual:', result[0].numpy(force=True))
