# scaled_dot_product_attention accepts an invalid shape (attn_mask)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
key = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
value = paddle.to_tensor(np.array([[[1.0], [1.0]]], 'float32'))
attn_mask = paddle.to_tensor(np.array([True, True], 'bool'))
print('expected: an exception: there must be one value for each key')
try:
    result = paddle.compat.nn.functional.scaled_dot_product_attention(x, key, value, attn_mask, is_causal=False, scale=None, enable_gqa=False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
