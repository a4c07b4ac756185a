# layer_norm raises ValueError (eps)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: [[0.0]]')
print("actual, when found: ValueError: (InvalidArgument) 'epsilon' in Op(LayerNorm) should be between0.0 and 0.001, But received [0.1].", flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
result = F.layer_norm(x, [1], None, None, 0.1)
print('actual:', result.numpy())
