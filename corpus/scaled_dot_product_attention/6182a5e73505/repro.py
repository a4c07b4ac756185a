# scaled_dot_product_attention accepts an invalid shape
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[[[1.0]]]], 'float32'))
key = torch.from_numpy(np.array([[[[1.0], [1.0]]]], 'float32'))
value = torch.from_numpy(np.array([[[[1.0]]]], 'float32'))
print('expected: an exception: there must be one value for each key')
try:
    result = F.scaled_dot_product_attention(x, key, value, None, is_causal=False, scale=None, enable_gqa=False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
