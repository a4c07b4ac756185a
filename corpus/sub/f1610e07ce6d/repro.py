# sub raises RuntimeError (alpha, huge values, narrow integers, negative values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [-127]')
print('actual, when found: RuntimeError: value cannot be converted to type int8_t without overflow', flush=True)
x = torch.from_numpy(np.array([1], 'int8'))
other = torch.from_numpy(np.array([1], 'int8'))
result = torch.sub(x, other, alpha=-128)
print('actual:', result.numpy(force=True))
