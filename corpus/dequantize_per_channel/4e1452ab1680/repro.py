# dequantize_per_channel accepts an invalid shape (narrow integers, zero_points)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1], 'int8'))
scales = paddle.to_tensor(np.array([1.0], 'float32'))
zero_points = paddle.to_tensor(np.array([0, 0], 'int64'))
print('expected: an exception: there must be a scale and a zero for each channel')
try:
    result = paddle._legacy_C_ops.dequantize_linear(x, scales * 127, zero_points.astype('float32'), 'quant_axis', 0, 'bit_length', 8, 'qmin', -128, 'qmax', 127)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
