# adam gives a wrong secondary result (max_exp_avg_sq, NaN)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def hyperparameter(value, x):
    return paddle.full([1], value, 'float64' if x.dtype == paddle.float64 else 'float32')

def written(_, *tensors):
    return tuple((tensor for tensor in tensors if tensor is not None))

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
grad = paddle.to_tensor(np.array([np.nan], 'float32'))
exp_avg = paddle.to_tensor(np.array([1.0], 'float32'))
exp_avg_sq = paddle.to_tensor(np.array([1.0], 'float32'))
max_exp_avg_sq = paddle.to_tensor(np.array([1.0], 'float32'))
result = written(paddle._C_ops.adam_(x, grad, hyperparameter(1.0, x), exp_avg, exp_avg_sq, max_exp_avg_sq, hyperparameter(0.9, x), hyperparameter(0.999, x), None, None, 0.9, 0.999, 1e-08, False, 1000, False, False, True), x, exp_avg, exp_avg_sq, max_exp_avg_sq)
actual = result[3].numpy()
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
