# reflection_pad2d_backward dies of an invalid memory access (8+ elements, a guard page after each tensor, a transposed view)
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

def program(grad_output, x):
    return (torch.ops.aten.reflection_pad2d_backward(grad_output, x, (2, 2, 0, 0)),)

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: a float32 tensor of shape (1, 2, 1, 7)')
print('actual, when found: the process ends with SIGSEGV', flush=True)
grad_output = torch.from_numpy(ending_at_guard(np.full((22,), 1.0, 'float32'))).as_strided((1, 2, 1, 11), (1, 1, 2, 2), 0)
x = torch.from_numpy(ending_at_guard(np.full((1, 2, 1, 7), 1.0, 'float32')))
compiled = torch.compile(program, fullgraph=True)
result = compiled(grad_output, x)
print('actual:', result[0].numpy(force=True))
