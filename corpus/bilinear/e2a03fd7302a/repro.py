# bilinear raises RuntimeError (an empty tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [[0.0]]')
print('actual, when found: RuntimeError: cannot reshape tensor of 0 elements into shape [-1, 0] because the unspecified dimension size -1 can be any value and is ambiguous', flush=True)
x = torch.from_numpy(np.array([[1.0]], 'float32'))
other = torch.from_numpy(np.zeros((1, 0), 'float32'))
weight = torch.from_numpy(np.zeros((1, 1, 0), 'float32'))
result = F.bilinear(x, other, weight, None)
print('actual:', result.numpy(force=True))
