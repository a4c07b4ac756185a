# diagonal_backward dies of an invalid memory access (invalid rank)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: a diagonal needs two axes')
print('actual, when found: the process ends with SIGABRT', flush=True)
grad_output = paddle.to_tensor(np.array([1.0], 'float32'))
try:
    result = paddle._C_ops.diagonal_grad(paddle.zeros((1,), grad_output.dtype), grad_output, 0, 0, 1)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
