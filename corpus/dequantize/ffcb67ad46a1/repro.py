# dequantize gives a wrong result (narrow integers, zero_point)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1], 'int8'))
result = paddle._legacy_C_ops.dequantize_linear(x, paddle.to_tensor([42.33333333333333], 'float32'), paddle.to_tensor([1], 'float32'), 'quant_axis', -1, 'bit_length', 8, 'qmin', -128, 'qmax', 127)
actual = result.numpy()
expected = np.array([0.0])
bound = np.array([1.1e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
