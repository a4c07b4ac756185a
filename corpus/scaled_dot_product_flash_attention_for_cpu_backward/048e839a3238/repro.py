# scaled_dot_product_flash_attention_for_cpu_backward gives a wrong secondary result (a transposed view, large values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_out = torch.from_numpy(np.array([[[[1.0, 1.0], [1.0, 1.0]]]], 'float32'))
query = torch.from_numpy(np.array([[[[1.0, 1.0], [1.0, 1.0]]]], 'float32'))
key = torch.from_numpy(np.array([[[[1.0, 1.0], [1.0, 1.0]]]], 'float32'))
value = torch.from_numpy(np.array([[[[1.0, 1000000.0], [1.0, 1.0]]]], 'float32'))
out = torch.from_numpy(np.array([1.0, 1.0, 1.0, 2.0], 'float32')).as_strided((1, 1, 2, 2), (1, 2, 1, 2), 0)
logsumexp = torch.from_numpy(np.array([[[1.0, 1.0]]], 'float32'))
result = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu_backward(grad_out, query, key, value, out, logsumexp, 0.0, False, attn_mask=None, scale=None)
actual = result[1].numpy(force=True)
expected = np.array([[[[2139956.8229784905, 2139956.8229784905], [-1.0699800164592699, -1.0699800164592699]]]])
bound = np.array([[[[10.7, 10.7], [7.92e-06, 7.92e-06]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
