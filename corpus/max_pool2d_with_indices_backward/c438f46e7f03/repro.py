# max_pool2d_with_indices_backward dies of an invalid memory access (invalid shape)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: the window is far larger than the padded image')
print('actual, when found: the process ends with SIGSEGV', flush=True)
grad_output = paddle.to_tensor(np.array([[[[1.0, 1.0], [1.0, 1.0]]]], 'float32'))
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
indices = paddle.to_tensor(np.array([[0]], 'int64'))
try:
    result = paddle._C_ops.max_pool2d_with_index_grad(x, indices.astype('int32'), grad_output, [3, 1], [1, 1], [0, 0], False, False, False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
