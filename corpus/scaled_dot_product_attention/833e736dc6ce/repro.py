# scaled_dot_product_attention gives a wrong gradient for x (is_causal)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0]]], 'float32')).detach()
x.stop_gradient = False
key = paddle.to_tensor(np.array([[[0.0], [1.0]]], 'float32'))
value = paddle.to_tensor(np.array([[[1.0], [2.0]]], 'float32'))
result = paddle.compat.nn.functional.scaled_dot_product_attention(x, key, value, None, is_causal=True, scale=None, enable_gqa=False)
upstream = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
gradients = paddle.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 1, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[[0.0]]])
bound = np.array([[[4.73e-37]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
