# native_batch_norm_backward dies of an invalid memory access (a guard page after each tensor, an expanded view, save_invstd, save_mean, train, weight)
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
print('expected: [[0.0, 0.0]]')
print('actual, when found: the process ends with SIGSEGV', flush=True)
grad_out = torch.from_numpy(ending_at_guard(np.array([[1.0, 1.0]], 'float32')))
x = torch.from_numpy(ending_at_guard(np.array([[1.0, 1.0]], 'float32')))
weight = torch.from_numpy(ending_at_guard(np.array([1.0], 'float32'))).as_strided((2,), (0,), 0)
save_mean = torch.from_numpy(ending_at_guard(np.array([1.0, 1.0], 'float32')))
save_invstd = torch.from_numpy(ending_at_guard(np.array([1.0, 1.0], 'float32')))
result = [gradient for gradient, wanted in zip(torch.ops.aten.native_batch_norm_backward(grad_out, x, weight, None, None, save_mean, save_invstd, True, 1e-05, (True, True, True)), (True, True, True), strict=True) if wanted]
print('actual:', result[0].numpy(force=True))
