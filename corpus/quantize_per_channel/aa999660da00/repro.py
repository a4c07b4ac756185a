# quantize_per_channel raises ValueError (axis)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1]')
print("actual, when found: ValueError: (InvalidArgument) 'quant_axis' should be 0 or 1, but the received is 2", flush=True)
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
scales = paddle.to_tensor(np.array([1.0], 'float32'))
result = paddle._legacy_C_ops.quantize_linear(x, scales * 127, paddle.zeros_like(scales), 'quant_axis', 2, 'bit_length', 8, 'qmin', -128, 'qmax', 127).astype('int8')
print('actual:', result.numpy())
