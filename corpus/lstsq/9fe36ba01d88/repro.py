# lstsq raises RuntimeError (an empty tensor, with gelsd)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: an empty float32 tensor of shape (1, 0)')
print('actual, when found: RuntimeError: false INTERNAL ASSERT FAILED at "/__w/pytorch/pytorch/aten/src/ATen/native/BatchLinearAlgebra.cpp":1613, please report a bug to PyTorch. torch.linalg.lstsq: Argument 4 has illegal value. Most certainly there is a bug in the implementation calling the backend library.', flush=True)
x = torch.from_numpy(np.array([[1.0]], 'float32'))
other = torch.from_numpy(np.zeros((1, 0), 'float32'))
result = torch.linalg.lstsq(x, other, driver='gelsd').solution
print('actual:', result.numpy(force=True))
