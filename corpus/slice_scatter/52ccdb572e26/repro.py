# slice_scatter raises RuntimeError (complex numbers)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [(1+0j)]')
print('actual, when found: RuntimeError: slice_scatter does not support automatic differentiation for outputs with complex dtype.', flush=True)
x = torch.from_numpy(np.array([1 + 0j], 'complex64')).requires_grad_()
src = torch.from_numpy(np.array([1 + 0j], 'complex64'))
result = torch.slice_scatter(x, src, 0, None, None, 1)
print('actual:', result.numpy(force=True))
