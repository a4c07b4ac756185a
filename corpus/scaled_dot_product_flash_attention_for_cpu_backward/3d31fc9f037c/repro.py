# scaled_dot_product_flash_attention_for_cpu_backward gives a wrong result under vmap (a later batch axis)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(grad_out, query, key, value, out, logsumexp):
    result = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu_backward(grad_out, query, key, value, out, logsumexp, 0.0, False, attn_mask=None, scale=None)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(grad_out, query, key, value, out, logsumexp):
    def sample(grad_out, query, key, value, out, logsumexp):
        return program(grad_out, query, key, value, out, logsumexp)
    return torch.func.vmap(sample, (0, 1, 2, 4, 0, 0))(grad_out, query, key, value, out, logsumexp)

grad_out = torch.from_numpy(np.array([[[[[1.0, 1.0]]]], [[[[0.5, 0.5]]]]], 'float32'))
query = torch.from_numpy(np.array([[[[[1.0, 1.0]]], [[[0.5, 0.5]]]]], 'float32'))
key = torch.from_numpy(np.array([[[[[1.0, 1.0]], [[0.5, 0.5]]]]], 'float32'))
value = torch.from_numpy(np.array([[[[[1.0, 0.5], [1.0, 0.5]]]]], 'float32'))
out = torch.from_numpy(np.array([[[[[1.0, 1.0]]]], [[[[0.5, 0.5]]]]], 'float32'))
logsumexp = torch.from_numpy(np.array([[[[1.0]]], [[[0.5]]]], 'float32'))
result = transformed(grad_out, query, key, value, out, logsumexp)
actual = result[0].numpy(force=True)
actual = actual.reshape(-1)[[0, 1]]
expected = np.array([0.0, 0.0])
bound = np.array([1.03e-06, 1.03e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
