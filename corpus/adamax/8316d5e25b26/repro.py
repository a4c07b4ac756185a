# adamax gives a wrong result (NaN in exp_inf)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def hyperparameter(value, x):
    return paddle.full([1], value, 'float64' if x.dtype == paddle.float64 else 'float32')

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
grad = paddle.to_tensor(np.array([1.0], 'float32'))
exp_avg = paddle.to_tensor(np.array([1.0], 'float32'))
exp_inf = paddle.to_tensor(np.array([np.nan], 'float32'))
result = tuple(paddle._C_ops.adamax_(x, grad, hyperparameter(1.0, x), exp_avg, exp_inf, hyperparameter(0.9, x), None, 0.9, 0.999, 1e-08, False)[:3])
actual = result[0].numpy()
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
