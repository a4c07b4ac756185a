# quantize_per_channel dies with SIGFPE (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty int8 tensor of shape (0,)')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = paddle.to_tensor(np.zeros((0,), 'float32'))
scales = paddle.to_tensor(np.zeros((0,), 'float32'))
result = paddle._legacy_C_ops.quantize_linear(x, scales * 127, paddle.zeros_like(scales), 'quant_axis', 0, 'bit_length', 8, 'qmin', -128, 'qmax', 127).astype('int8')
print('actual:', result.numpy())
