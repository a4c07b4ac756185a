# scaled_dot_product_flash_attention_for_cpu dies with SIGFPE (an empty tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: an empty float32 tensor of shape (1, 1, 0, 1)')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = torch.from_numpy(np.zeros((1, 1, 0, 1), 'float32'))
key = torch.from_numpy(np.array([[[[1.0]]]], 'float32'))
value = torch.from_numpy(np.array([[[[1.0]]]], 'float32'))
result = torch._scaled_dot_product_flash_attention_for_cpu(x, key, value, 0.0, False, attn_mask=None, scale=None)
print('actual:', result[0].numpy(force=True))
