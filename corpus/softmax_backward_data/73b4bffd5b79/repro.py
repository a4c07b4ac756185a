# softmax_backward_data dies with SIGFPE (invalid axis)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an exception: the axis is out of range')
print('actual, when found: the process ends with SIGFPE', flush=True)
grad_output = paddle.to_tensor(np.array([1.0], 'float32'))
output = paddle.to_tensor(np.array([1.0], 'float32'))
try:
    result = paddle._C_ops.softmax_grad(output, grad_output, 1)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
