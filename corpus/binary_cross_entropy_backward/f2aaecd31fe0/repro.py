# binary_cross_entropy_backward gives a wrong result (reduction, small values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array([1.0], 'float32'))
x = paddle.to_tensor(np.array([1e-17], 'float32'))
target = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle._C_ops.bce_loss_grad(x, target, grad_output)
actual = result.numpy()
expected = np.array([-1.0000000162248413e+17])
bound = np.array([120000000000.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
