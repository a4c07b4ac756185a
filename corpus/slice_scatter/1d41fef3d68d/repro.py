# slice_scatter raises ValueError (an empty tensor, end)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) The value (0) of the non-singleton dimension does not match the corresponding value (1) in shape for expand_v2 op.', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
src = paddle.to_tensor(np.zeros((0,), 'float32'))
result = paddle.slice_scatter(x, src, [0], [0], [0], [1])
print('actual:', result.numpy())
