# quantize_per_channel gives a wrong result (zero_points)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0], 'float32'))
scales = paddle.to_tensor(np.array([1.0], 'float32'))
zero_points = paddle.to_tensor(np.array([127], 'int64'))
result = paddle._legacy_C_ops.quantize_linear(x, scales * 127, zero_points.astype('float32'), 'quant_axis', 0, 'bit_length', 8, 'qmin', -128, 'qmax', 127).astype('int8')
actual = result.numpy()
expected = np.array([127], 'int8')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
