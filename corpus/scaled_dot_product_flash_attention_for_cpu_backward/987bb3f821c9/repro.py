# scaled_dot_product_flash_attention_for_cpu_backward gives a wrong result (a strided view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_out = torch.from_numpy(np.array([[[[1.0, 1.0]]]], 'float32'))
query = torch.from_numpy(np.array([[[[1.0, 1.0]]]], 'float32'))
key = torch.from_numpy(np.array([[[[1.0, 1.0]]]], 'float32'))
value = torch.from_numpy(np.array([1.0, 7.0, 1.0], 'float32')).as_strided((1, 1, 1, 2), (4, 4, 4, 2), 0)
out = torch.from_numpy(np.array([[[[1.0, 1.0]]]], 'float32'))
logsumexp = torch.from_numpy(np.array([[[1.0]]], 'float32'))
result = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu_backward(grad_out, query, key, value, out, logsumexp, 0.0, False, attn_mask=None, scale=None)
actual = result[0].numpy(force=True)
expected = np.array([[[[0.0, 0.0]]]])
bound = np.array([[[[1.03e-06, 1.03e-06]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
