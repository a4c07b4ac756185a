# adam dies of an invalid memory access (a guard page after each tensor, grad_scale, invalid call)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import ctypes
import mmap
import signal
import numpy as np
import torch
from torch.optim import adam, sgd

def ending_at_guard(array):
    guard, room = 1048576, (array.nbytes // mmap.PAGESIZE + 1) * mmap.PAGESIZE
    pages = np.frombuffer(mmap.mmap(-1, room + 2 * guard, mmap.MAP_PRIVATE), 'uint8')
    for start in (pages.ctypes.data, pages.ctypes.data + guard + room):
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(start), ctypes.c_size_t(guard), 0)
    placed = np.ndarray(array.shape, array.dtype, pages.base, guard + room - array.nbytes)
    placed[...] = array
    return placed

def optimiser_step(function, x, grad, *state, **options):
    lists = [[tensor] if tensor is not None or function is sgd.sgd else [] for tensor in state]
    step = options.pop('step', 0)
    counts = [[torch.tensor(step - 1.0, device=x.device if options.get('fused') else 'cpu')]] if step else []
    function([x], [grad], *lists, *counts, **options)
    return (x, *(tensor for listed in lists for tensor in listed if tensor is not None))

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: the tensors must have one shape')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = torch.from_numpy(ending_at_guard(np.array([1.0, 1.0], 'float32')))
grad = torch.from_numpy(ending_at_guard(np.array([1.0], 'float32')))
exp_avg = torch.from_numpy(ending_at_guard(np.array([1.0], 'float32')))
exp_avg_sq = torch.from_numpy(ending_at_guard(np.array([1.0], 'float32')))
try:
    result = optimiser_step(adam.adam, x, grad.clone(), exp_avg, exp_avg_sq, None, lr=1.0, step=1, beta1=0.9, beta2=0.999, eps=1e-08, weight_decay=0.0, maximize=False, amsgrad=False, fused=True, found_inf=torch.tensor(0.0, device='cpu'), grad_scale=torch.tensor(0.5, device='cpu'))
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
