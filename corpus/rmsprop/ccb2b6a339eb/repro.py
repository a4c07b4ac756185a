# rmsprop accepts an invalid shape
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def hyperparameter(value, x):
    return paddle.full([1], value, 'float64' if x.dtype == paddle.float64 else 'float32')

def written(_, *tensors):
    return tuple((tensor for tensor in tensors if tensor is not None))

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
grad = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
square_avg = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
print('expected: an exception: the shapes do not broadcast')
try:
    result = written(paddle._C_ops.rmsprop_(x, square_avg, grad, paddle.zeros_like(x), hyperparameter(1.0, x), paddle.zeros_like(x), None, 1e-08, 0.99, 0.0, False, False), x, square_avg, None, None)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
