# scaled_dot_product_attention gives a wrong gradient for value (attn_mask)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
key = paddle.to_tensor(np.array([[[1.0], [1.0]]], 'float32'))
value = paddle.to_tensor(np.array([[[1.0], [1.0]]], 'float32')).detach()
value.stop_gradient = False
attn_mask = paddle.to_tensor(np.array([[True, False]], 'bool'))
result = paddle.compat.nn.functional.scaled_dot_product_attention(x, key, value, attn_mask, is_causal=False, scale=None, enable_gqa=False)
upstream = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
gradients = paddle.grad(result, [value], upstream, allow_unused=True)
actual = np.zeros((1, 2, 1)) if gradients[0] is None else gradients[0].numpy()
expected = np.array([[[1.0], [0.0]]])
bound = np.array([[[9.17e-06], [3.31e-37]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
