# scaled_dot_product_attention raises ValueError in backward (an empty tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: gradients')
print('actual, when found: ValueError: (InvalidArgument) Required tensor shall not be nullptr, but received nullptr.', flush=True)
x = paddle.to_tensor(np.zeros((1, 0, 1), 'float32'))
key = paddle.to_tensor(np.array([[[1.0]]], 'float32')).detach()
key.stop_gradient = False
value = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
result = paddle.compat.nn.functional.scaled_dot_product_attention(x, key, value, None, is_causal=False, scale=None, enable_gqa=False)
upstream = paddle.to_tensor(np.zeros((1, 0, 1), 'float32'))
gradients = paddle.grad(result, [key], upstream, allow_unused=True)
print('actual:', [None if g is None else g.numpy() for g in gradients])
