# sgd accepts an invalid shape
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def hyperparameter(value, x):
    return paddle.full([1], value, 'float64' if x.dtype == paddle.float64 else 'float32')

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
grad = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
print('expected: an exception: the shapes do not broadcast')
try:
    result = paddle._C_ops.sgd_(x, hyperparameter(1.0, x), grad, None, False)[0]
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
