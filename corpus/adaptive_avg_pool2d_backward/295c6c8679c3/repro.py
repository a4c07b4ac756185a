# adaptive_avg_pool2d_backward gives a wrong result (float64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array([[[[1.0]]]], 'float64'))
x = paddle.to_tensor(np.array([[[[1.0, 1.0, 1.0]]]], 'float64'))
result = paddle._C_ops.pool2d_grad(x, grad_output, grad_output, [1, 1], [1, 1], [0, 0], False, True, 'NCHW', 'avg', False, True, 'EXPLICIT')
actual = result.numpy()
expected = np.array([[[[0.3333333333333333, 0.3333333333333333, 0.3333333333333333]]]])
bound = np.array([[[[4.65e-16, 4.65e-16, 4.65e-16]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
