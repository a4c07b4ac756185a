# scaled_mm gives a wrong result as F.scaled_mm (an empty tensor, bfloat16, bias, float8)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.zeros((1, 0), 'float32')).to('cpu', torch.float8_e4m3fn)
other = torch.from_numpy(np.zeros((0, 1), 'float32')).to('cpu', torch.float8_e4m3fn)
scale_a = torch.from_numpy(np.array([[1.0]], 'float32'))
scale_b = torch.from_numpy(np.array([[1.0]], 'float32'))
bias = torch.from_numpy(np.array([1.0], 'float32')).to('cpu', torch.bfloat16)
result = F.scaled_mm(x, other, scale_a, F.ScalingType.RowWise, scale_b, F.ScalingType.RowWise, bias=bias, output_dtype=x.dtype)
actual = result.float().numpy(force=True)
expected = np.array([[1.0]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
