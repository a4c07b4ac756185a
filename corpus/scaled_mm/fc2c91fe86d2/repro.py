# scaled_mm raises ValueError (a strided view, float8)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[1.0], [1.0]]')
print('actual, when found: ValueError: expected scale_b.stride(1) to be 1, but got 2', flush=True)
x = torch.from_numpy(np.array([[1.0], [1.0]], 'float32')).to('cpu', torch.float8_e4m3fn)
other = torch.from_numpy(np.array([[1.0]], 'float32')).to('cpu', torch.float8_e4m3fn)
scale_a = torch.from_numpy(np.array([[1.0], [1.0]], 'float32'))
scale_b = torch.from_numpy(np.array([1.0], 'float32')).as_strided((1, 1), (2, 2), 0)
result = torch._scaled_mm(x, other, scale_a, scale_b, None, out_dtype=None)
print('actual:', result.float().numpy(force=True))
