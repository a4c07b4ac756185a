# roi_pool dies of an invalid memory access (a guard page after each tensor, a storage offset, float64, int32 indices, invalid shape)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import contextlib
import ctypes
import io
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
for _repetition in range(100):
    _printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(_printed):
            signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
            print('expected: an exception: the counts must add up to the boxes')
            print('actual, when found: the process ends with SIGSEGV', flush=True)
            x = paddle.as_strided(paddle.Tensor(value=ending_at_guard(np.array([7.0, 1.0, 1.0, 1.0], 'float64')), place=paddle.CPUPlace(), zero_copy=True), (1, 3, 1, 1), (3, 1, 1, 1), 8)
            boxes = paddle.Tensor(value=ending_at_guard(np.array([[0.0, 0.0, 0.0, 0.0]], 'float64')), place=paddle.CPUPlace(), zero_copy=True)
            boxes_num = paddle.Tensor(value=ending_at_guard(np.array([0], 'int32')), place=paddle.CPUPlace(), zero_copy=True)
            try:
                result = paddle.vision.ops.roi_pool(x, boxes, boxes_num, (1, 1), 1.0)
                print('actual:', repr(result))
            except Exception as error:
                print('actual:', repr(error))
    except SystemExit as _exit:
        if _exit.code:
            print(f'in call {_repetition + 1}:', _printed.getvalue(), sep='\n', end='')
            raise
