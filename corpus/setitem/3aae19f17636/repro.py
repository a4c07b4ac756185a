# setitem raises ValueError (a slice in key, a step in key, a tensor in key, rank 7+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print("actual, when found: ValueError: (InvalidArgument) The dimension of StridedSlice operator's input should be less than 7, but received dimension is 7.", flush=True)
x = paddle.to_tensor(np.array([[[[[[[1.0]]]]]]], 'float32'))
key_1 = paddle.to_tensor(np.array([0], 'int64'))
value = paddle.to_tensor(np.array([1.0], 'float32'))
result = ((copy := x.clone()).__setitem__(np.s_[::2, key_1], value), copy)[1]
print('actual:', result.numpy())
