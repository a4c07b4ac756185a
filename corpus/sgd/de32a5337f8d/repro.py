# sgd gives a wrong result (grad_scale)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def hyperparameter(value, x):
    return paddle.full([1], value, 'float64' if x.dtype == paddle.float64 else 'float32')

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
grad = paddle.to_tensor(np.array([1.0], 'float32'))
result = tuple(paddle._C_ops.momentum_(x, grad, paddle.zeros_like(x), hyperparameter(1.0, x), None, 0.0, False, '', 0.0, False, 0.3333333333333333)[:1])
actual = result[0].numpy()
expected = np.array([0.6666666666666667])
bound = np.array([2.15e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
