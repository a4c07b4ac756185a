# setitem raises ValueError (a tensor in key, an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) The pointer p_index is nullptr, please check whether the index tensor is valid and its data is correctly initialized.', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
key_0 = paddle.to_tensor(np.zeros((0,), 'int64'))
value = paddle.to_tensor(np.array([1.0], 'float32'))
result = ((copy := x.clone()).__setitem__(np.s_[key_0,], value), copy)[1]
print('actual:', result.numpy())
