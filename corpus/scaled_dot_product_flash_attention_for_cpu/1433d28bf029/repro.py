# scaled_dot_product_flash_attention_for_cpu gives a wrong secondary result under vmap (a later batch axis)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, key, value):
    result = torch._scaled_dot_product_flash_attention_for_cpu(x, key, value, 0.0, False, attn_mask=None, scale=None)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, key, value):
    def sample(x, key, value):
        return program(x, key, value)
    return torch.func.vmap(sample, (4, 0, 0))(x, key, value)

x = torch.from_numpy(np.array([[[[[1.0, 0.5], [1.0, 0.5]]]]], 'float32'))
key = torch.from_numpy(np.array([[[[[1.0, 1.0]]]], [[[[0.5, 0.5]]]]], 'float32'))
value = torch.from_numpy(np.array([[[[[1.0, 1.0]]]], [[[[0.5, 0.5]]]]], 'float32'))
result = transformed(x, key, value)
actual = result[1].numpy(force=True)
actual = actual.reshape(-1)[[0]]
expected = np.array([1.4142135623730951])
bound = np.array([4.46e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
