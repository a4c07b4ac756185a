# scaled_mm raises ValueError (an empty tensor, float8)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: an empty float8_e4m3fn tensor of shape (0, 1)')
print('actual, when found: ValueError: expected scale_a.stride(1) to be 1, but got 0', flush=True)
x = torch.from_numpy(np.zeros((0, 1), 'float32')).to('cpu', torch.float8_e4m3fn)
other = torch.from_numpy(np.array([[1.0]], 'float32')).to('cpu', torch.float8_e4m3fn)
scale_a = torch.from_numpy(np.zeros((0, 1), 'float32'))
scale_b = torch.from_numpy(np.array([[1.0]], 'float32'))
result = torch._scaled_mm(x, other, scale_a, scale_b, None, out_dtype=None)
print('actual:', result.float().numpy(force=True))
