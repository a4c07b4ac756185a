# scaled_dot_product_attention gives a wrong result (attn_bias, huge values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
key = paddle.to_tensor(np.array([[[1.0], [1.0]]], 'float32'))
value = paddle.to_tensor(np.array([[[1.0], [1e+30]]], 'float32'))
attn_bias = paddle.to_tensor(np.array([[100.0, 1.0]], 'float32'))
result = paddle.compat.nn.functional.scaled_dot_product_attention(x, key, value, attn_bias, is_causal=False, scale=None, enable_gqa=False)
actual = result.numpy()
expected = np.array([[[1.000000000000101]]])
bound = np.array([[[0.000105]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
