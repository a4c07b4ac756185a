# setitem raises ValueError
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: 1.0')
print('actual, when found: ValueError: (InvalidArgument) The rank of input should be less than 7, but received 0. (at /paddle/paddle/phi/kernels/cpu/set_value_kernel.cc:179)', flush=True)
x = paddle.to_tensor(np.array(1.0, 'float32'))
value = paddle.to_tensor(np.array([1.0], 'float32'))
result = ((copy := x.clone()).__setitem__(np.s_[()], value), copy)[1]
print('actual:', result.numpy())
