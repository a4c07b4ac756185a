# setitem raises ValueError (a mask in key, None in key, scalar value)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0, 1.0]')
print('actual, when found: ValueError: (InvalidArgument) The value (2) of the non-singleton dimension does not match the corresponding value (1) in shape for expand_v2 op.', flush=True)
x = paddle.to_tensor(np.array([1.0, 1.0], 'float32'))
key_2 = paddle.to_tensor(np.array([True, True], 'bool'))
result = ((copy := x.clone()).__setitem__(np.s_[None, None, key_2], 1), copy)[1]
print('actual:', result.numpy())
