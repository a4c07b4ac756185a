# cumulative_trapezoid dies of an invalid memory access in backward (256+ elements, a guard page after each tensor, points)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import ctypes
import mmap
import signal
import numpy as np
import torch

def ending_at_guard(array):
    guard, room = 1048576, (array.nbytes // mmap.PAGESIZE + 1) * mmap.PAGESIZE
    pages = np.frombuffer(mmap.mmap(-1, room + 2 * guard, mmap.MAP_PRIVATE), 'uint8')
    for start in (pages.ctypes.data, pages.ctypes.data + guard + room):
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(start), ctypes.c_size_t(guard), 0)
    placed = np.ndarray(array.shape, array.dtype, pages.base, guard + room - array.nbytes)
    placed[...] = array
    return placed

def program(x, points):
    return (torch.cumulative_trapezoid(x, points, dim=-1),)

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: gradients')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = torch.from_numpy(ending_at_guard(np.full((30, 15), 1.0, 'float32'))).requires_grad_()
points = torch.from_numpy(ending_at_guard(np.full((15,), 1.0, 'float32')))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, points)
upstream = torch.from_numpy(ending_at_guard(np.full((30, 14), 1.0, 'float32')))
gradients = torch.autograd.grad(result[0], [x], [upstream], allow_unused=True)
print('actual:', [None if g is None else g.numpy(force=True) for g in gradients])
