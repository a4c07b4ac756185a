# scaled_dot_product_flash_attention_for_cpu_backward accepts an invalid rank (rank 5+)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_out = torch.from_numpy(np.array([[[1.0]]], 'float32'))
query = torch.from_numpy(np.array([[[[[1.0]]]]], 'float32'))
key = torch.from_numpy(np.array([[[[1.0]]]], 'float32'))
value = torch.from_numpy(np.array([[[[1.0]]]], 'float32'))
out = torch.from_numpy(np.array([[[1.0]]], 'float32'))
logsumexp = torch.from_numpy(np.array([[[1.0]]], 'float32'))
print('expected: an exception: the query and the key need four axes')
try:
    result = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu_backward(grad_out, query, key, value, out, logsumexp, 0.0, False, attn_mask=None, scale=None)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
