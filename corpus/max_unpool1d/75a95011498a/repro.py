# max_unpool1d dies of an invalid memory access (a guard page after each tensor, invalid rank)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import ctypes
import mmap
import signal
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

def ending_at_guard(array):
    guard, room = 1048576, (array.nbytes // mmap.PAGESIZE + 1) * mmap.PAGESIZE
    pages = np.frombuffer(mmap.mmap(-1, room + 2 * guard, mmap.MAP_PRIVATE), 'uint8')
    for start in (pages.ctypes.data, pages.ctypes.data + guard + room):
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(start), ctypes.c_size_t(guard), 0)
    placed = np.ndarray(array.shape, array.dtype, pages.base, guard + room - array.nbytes)
    placed[...] = array
    return placed

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: x must have channels and 1 spatial axes')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = flow.from_numpy(ending_at_guard(np.array([[[[1.0, 1.0]]]], 'float32')))
indices = flow.from_numpy(ending_at_guard(np.array([0], 'int64')))
try:
    result = F.max_unpool1d(x, indices, (1,), None, (0,), None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
