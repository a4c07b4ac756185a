# layer_norm raises ValueError
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: [0.0]')
print("actual, when found: ValueError: (InvalidArgument) 'begin_norm_axis' in Op(LayerNorm) should be greater than zero. But received [0].", flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
result = F.layer_norm(x, [1], None, None, 1e-05)
print('actual:', result.numpy())
