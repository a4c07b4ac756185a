# amp_foreach_non_finite_check_and_unscale gives a wrong secondary result (2+ grads, a strided view)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

def hyperparameter(value, x):
    return paddle.full([1], value, 'float64' if x.dtype == paddle.float64 else 'float32')

def unscaled_grads(grads, scale):
    unscaled, found = paddle._C_ops.check_finite_and_unscale_(list(grads), hyperparameter(scale, grads[0]))
    return (*unscaled, found)

paddle.set_device('cpu')
grads_0 = paddle.to_tensor(np.array([1.0], 'float32'))
grads_1 = paddle.as_strided(paddle.to_tensor(np.array([1.0, 7.0, 1.0], 'float32')), (2,), (2,), 0)
result = unscaled_grads((grads_0, grads_1), 1.0)
actual = result[1].numpy()
expected = np.array([1.0, 1.0])
bound = np.array([3.59e-07, 3.59e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
