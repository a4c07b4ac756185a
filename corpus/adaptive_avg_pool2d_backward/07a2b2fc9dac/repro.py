# adaptive_avg_pool2d_backward dies of an invalid memory access (a guard page after each tensor, invalid call)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import ctypes
import mmap
import signal
import numpy as np
import paddle

def ending_at_guard(array):
    guard, room = 1048576, (array.nbytes // mmap.PAGESIZE + 1) * mmap.PAGESIZE
    pages = np.frombuffer(mmap.mmap(-1, room + 2 * guard, mmap.MAP_PRIVATE), 'uint8')
    for start in (pages.ctypes.data, pages.ctypes.data + guard + room):
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(start), ctypes.c_size_t(guard), 0)
    placed = np.ndarray(array.shape, array.dtype, pages.base, guard + room - array.nbytes)
    placed[...] = array
    return placed

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: the upstream gradient has the wrong shape or dtype')
print('actual, when found: the process ends with SIGSEGV', flush=True)
grad_output = paddle.Tensor(value=ending_at_guard(np.array([[[[1.0]]]], 'float32')), place=paddle.CPUPlace(), zero_copy=True)
x = paddle.Tensor(value=ending_at_guard(np.array([[[[1.0]]], [[[1.0]]]], 'float32')), place=paddle.CPUPlace(), zero_copy=True)
try:
    result = paddle._C_ops.pool2d_grad(x, grad_output, grad_output, [1, 1], [1, 1], [0, 0], False, True, 'NCHW', 'avg', False, True, 'EXPLICIT')
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
