# softmax_backward_data accepts an invalid shape
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
output = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
print('expected: an exception: the output has the wrong size')
try:
    result = paddle._C_ops.softmax_grad(output, grad_output, 0)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
