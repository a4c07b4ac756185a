# flatten raises ValueError (a 0-d tensor, as Tensor.flatten_)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: The start_axis should be a int, and in range [-rank(x), rank(x))', flush=True)
x = paddle.to_tensor(np.array(1.0, 'float32'))
result = x.flatten_(0, -1)
print('actual:', result.numpy())
