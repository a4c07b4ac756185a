# clamp raises ValueError (infinity, min)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [inf]')
print('actual, when found: ValueError: (InvalidArgument) max should be greater than or equal to min. But received min = inf, max = 340282346638528859811704183484516925440.000000', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
min = paddle.to_tensor(np.array(np.inf, 'float32'))
result = paddle.clip(x, min, None)
print('actual:', result.numpy())
