# threshold_backward dies of an invalid memory access (invalid shape)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: the saved tensor has the wrong size')
print('actual, when found: the process ends with SIGABRT', flush=True)
grad_output = paddle.to_tensor(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32'))
x = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
try:
    result = paddle._C_ops.thresholded_relu_grad(x, grad_output, 0, 0.0)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
