# getitem raises ValueError (... in key, a mask in key, a slice in key, a step in key)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [[1.0]]')
print("actual, when found: ValueError: (InvalidArgument) The axes should be less than or equal to input tensor's rank.But received 3 of axes[0], input tensor shape [3]", flush=True)
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
key_0 = paddle.to_tensor(np.array([[True]], 'bool'))
result = x[key_0, ..., ::2]
print('actual:', result.numpy())
