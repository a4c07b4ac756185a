# setitem raises IndexError (... in key, a mask in key)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [[1.0]]')
print('actual, when found: IndexError: (OutOfRange) The shape of boolean index 1 did not match indexed tensor 0 along axis 2.', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
key_1 = paddle.to_tensor(np.array([[True]], 'bool'))
value = paddle.to_tensor(np.array([1.0], 'float32'))
result = ((copy := x.clone()).__setitem__(np.s_[..., key_1], value), copy)[1]
print('actual:', result.numpy())
