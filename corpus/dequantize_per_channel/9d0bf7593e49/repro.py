# dequantize_per_channel accepts an invalid axis (narrow integers, negative axis)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1], 'int8'))
scales = paddle.to_tensor(np.array([1.0], 'float32'))
print('expected: an exception: the axis is out of range')
try:
    result = paddle._legacy_C_ops.dequantize_linear(x, scales * 127, paddle.zeros_like(scales), 'quant_axis', -2, 'bit_length', 8, 'qmin', -128, 'qmax', 127)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
