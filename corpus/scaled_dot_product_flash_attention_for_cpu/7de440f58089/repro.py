# scaled_dot_product_flash_attention_for_cpu gives a wrong result (a strided view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0, 7.0, 1.0, 7.0, 1.0], 'float32')).as_strided((1, 1, 1, 3), (6, 6, 6, 2), 0)
key = torch.from_numpy(np.array([[[[1.0, 2.0, 1.0], [1.0, 1.0, 1.0]]]], 'float32'))
value = torch.from_numpy(np.array([[[[1.0, 1.0, 1.0], [1.0, 1.0, 2.0]]]], 'float32'))
result = torch._scaled_dot_product_flash_attention_for_cpu(x, key, value, 0.0, False, attn_mask=None, scale=None)
actual = result[0].numpy(force=True)
expected = np.array([[[[1.0, 1.0, 1.3595425243193726]]]])
bound = np.array([[[[1.14e-05, 1.14e-05, 1.54e-05]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
