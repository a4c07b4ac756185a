# lstsq raises RuntimeError (an empty tensor, out=)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: an empty float32 tensor of shape (0, 1)')
print('actual, when found: RuntimeError: Trying to resize storage that is not resizable', flush=True)
x = torch.from_numpy(np.zeros((1, 0), 'float32'))
other = torch.from_numpy(np.array([[1.0]], 'float32'))
out = torch.from_numpy(np.zeros((0, 1), 'float32'))
torch.linalg.lstsq(x, other, out=(out, x.real.new_empty(0), x.new_empty(0, dtype=torch.int64), x.real.new_empty(0)))
print('actual:', out.numpy(force=True))
