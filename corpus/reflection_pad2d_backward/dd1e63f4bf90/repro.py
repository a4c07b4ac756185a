# reflection_pad2d_backward dies of an invalid memory access (8+ elements, a guard page after each tensor, invalid call)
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
print('expected: an exception: the upstream gradient has the wrong shape or dtype')
print('actual, when found: the process ends with SIGSEGV', flush=True)
grad_output = torch.from_numpy(ending_at_guard(np.full((1, 66, 1), 1.0, 'float32')))
x = torch.from_numpy(ending_at_guard(np.full((2, 64, 1), 1.0, 'float32')))
try:
    result = torch.ops.aten.reflection_pad2d_backward(grad_output, x, (0, 0, 1, 1))
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
