# dequantize_per_channel dies with SIGFPE (an empty tensor, axis, narrow integers)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (1, 0)')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = paddle.to_tensor(np.zeros((1, 0), 'int8'))
scales = paddle.to_tensor(np.zeros((0,), 'float32'))
result = paddle._legacy_C_ops.dequantize_linear(x, scales * 127, paddle.zeros_like(scales), 'quant_axis', 1, 'bit_length', 8, 'qmin', -128, 'qmax', 127)
print('actual:', result.numpy())
