# adagrad accepts an invalid shape
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def hyperparameter(value, x):
    return paddle.full([1], value, 'float64' if x.dtype == paddle.float64 else 'float32')

def written(_, *tensors):
    return tuple((tensor for tensor in tensors if tensor is not None))

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
grad = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
state_sum = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
print('expected: an exception: the shapes do not broadcast')
try:
    result = written(paddle._C_ops.adagrad_(x, grad, state_sum, hyperparameter(1.0, x), None, 1e-08, False), x, state_sum)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
