# segment_reduce dies of an invalid memory access (a guard page after each tensor, a strided view, axis)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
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

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [[1.0], [1.0]]')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = torch.from_numpy(ending_at_guard(np.array([1.0, 1.0], 'float32'))).as_strided((2, 1), (1, 2), 0)
result = torch.segment_reduce(x, 'sum', lengths=torch.tensor((1,), device='cpu').repeat(2, 1), axis=1, initial=None)
print('actual:', result.numpy(force=True))
