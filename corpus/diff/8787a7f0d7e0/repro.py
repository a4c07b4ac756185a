# diff raises IndexError (an empty tensor, out=)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: IndexError: start out of range (expected to be in range of [0, 0], but got 1)', flush=True)
x = torch.from_numpy(np.zeros((0,), 'float32'))
out = torch.from_numpy(np.zeros((0,), 'float32'))
torch.diff(x, 1, -1, None, None, out=out)
print('actual:', out.numpy(force=True))
