# slice_scatter raises ValueError (an empty tensor, end, negative dim)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) The shape of tensor assigned value must match the shape of target shape: [0], but now shape is [1]. (at /paddle/paddle/phi/kernels/funcs/slice_utils.h:79)', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
src = paddle.to_tensor(np.zeros((0,), 'float32'))
result = paddle.slice_scatter(x, src, [-1], [0], [0], [1])
print('actual:', result.numpy())
