# sub raises RuntimeError (alpha, huge values, integers, negative values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [-2147483647]')
print('actual, when found: RuntimeError: value cannot be converted to type int without overflow', flush=True)
x = torch.from_numpy(np.array([1], 'int32'))
other = torch.from_numpy(np.array([1], 'int32'))
result = torch.sub(x, other, alpha=-2147483648)
print('actual:', result.numpy(force=True))
