# box_coder gives a wrong result (code_type=decode_center_size, float64)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 1.0, 1.0, 2.0]], 'float64'))
target = paddle.to_tensor(np.array([[[1.0, 1.0, 1.0, 1.0]]], 'float64'))
result = paddle.vision.ops.box_coder(x, (1.0, 1.0, 1.0, 1.0), target, 'decode_center_size', True, 0)
actual = result.numpy()
expected = np.array([[[1.0, 1.1408590857704775, 1.0, 3.8591409142295228]]])
bound = np.array([[[2.17e-15, 2.83e-07, 2.39e-15, 2.83e-07]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
