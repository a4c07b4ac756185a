# scaled_dot_product_flash_attention_for_cpu gives a wrong secondary result (a strided view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[[[1.0, 1.0]]]], 'float32'))
key = torch.from_numpy(np.array([1.0, 7.0, 1.0], 'float32')).as_strided((1, 1, 1, 2), (4, 4, 4, 2), 0)
value = torch.from_numpy(np.array([[[[1.0, 1.0]]]], 'float32'))
result = torch._scaled_dot_product_flash_attention_for_cpu(x, key, value, 0.0, False, attn_mask=None, scale=None)
actual = result[1].numpy(force=True)
expected = np.array([[[1.4142135623730951]]])
bound = np.array([[[4.46e-06]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
