# upsample_bilinear2d_backward gives a wrong result
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
grad_output = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
result = paddle._C_ops.bilinear_interp_grad(paddle.zeros((1, 1, 1, 2), grad_output.dtype), None, None, None, grad_output, 'NCHW', -1, 1, 1, [], 'bilinear', False, 0)
actual = result.numpy()
expected = np.array([[[[0.5, 0.5]]]])
bound = np.array([[[[1.83e-06, 1.8e-06]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
