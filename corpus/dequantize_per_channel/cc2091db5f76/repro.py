# dequantize_per_channel gives a wrong result (narrow integers, zero_points)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1], 'int8'))
scales = paddle.to_tensor(np.array([1.0], 'float32'))
zero_points = paddle.to_tensor(np.array([127], 'int64'))
result = paddle._legacy_C_ops.dequantize_linear(x, scales * 127, zero_points.astype('float32'), 'quant_axis', 0, 'bit_length', 8, 'qmin', -128, 'qmax', 127)
actual = result.numpy()
expected = np.array([-126.0])
bound = np.array([3.04e-05])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
