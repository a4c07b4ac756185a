# bitwise_xor raises ValueError (integers, scalar other)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [0]')
print("actual, when found: ValueError: (InvalidArgument) bitwise_xor(): argument 'y' (position 1) must be Tensor, but got int (at /paddle/paddle/fluid/pybind/eager_utils.cc:1526)", flush=True)
x = paddle.to_tensor(np.array([1], 'int32'))
result = x ^ 1
print('actual:', result.numpy())
