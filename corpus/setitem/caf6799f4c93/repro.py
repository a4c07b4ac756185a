# setitem raises ValueError in backward (a tensor in key, an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) The pointer p_index is nullptr, please check whether the index tensor is valid and its data is correctly initialized.', flush=True)
x = paddle.to_tensor(np.zeros((0,), 'float32')).detach()
x.stop_gradient = False
key_0 = paddle.to_tensor(np.zeros((0,), 'int64'))
value = paddle.to_tensor(np.array([1.0], 'float32'))
result = ((copy := x.clone()).__setitem__(np.s_[key_0,], value), copy)[1]
upstream = paddle.to_tensor(np.zeros((0,), 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
