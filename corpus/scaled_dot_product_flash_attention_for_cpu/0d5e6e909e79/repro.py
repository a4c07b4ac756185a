# scaled_dot_product_flash_attention_for_cpu accepts an invalid count
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[[[1.0]], [[1.0]], [[1.0]], [[1.0]]]], 'float32'))
key = torch.from_numpy(np.array([[[[1.0]], [[1.0]], [[1.0]]]], 'float32'))
value = torch.from_numpy(np.array([[[[1.0]], [[1.0]], [[1.0]]]], 'float32'))
print('expected: an exception: the groups must divide the heads')
try:
    result = torch._scaled_dot_product_flash_attention_for_cpu(x, key, value, 0.0, False, attn_mask=None, scale=None)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
