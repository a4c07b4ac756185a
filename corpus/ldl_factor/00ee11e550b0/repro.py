# ldl_factor raises RuntimeError (zero)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: any result, or an exception')
print('actual, when found: RuntimeError: false INTERNAL ASSERT FAILED at "/__w/pytorch/pytorch/aten/src/ATen/native/BatchLinearAlgebra.cpp":1642, please report a bug to PyTorch. torch.linalg.ldl_factor: Unknown error code: 1.', flush=True)
x = torch.from_numpy(np.array([[-0.0]], 'float32'))
result = torch.linalg.ldl_factor(x, hermitian=False)
print('actual:', repr(result))
