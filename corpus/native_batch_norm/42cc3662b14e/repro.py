# native_batch_norm raises RuntimeError (a negative view, as _native_batch_norm_legit, running_mean, running_var)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[0.0]]')
print('actual, when found: RuntimeError: cloned_mutable_input.is_same(returned_output) INTERNAL ASSERT FAILED at "/__w/pytorch/pytorch/aten/src/ATen/native/MathBitsFallback.h":141, please report a bug to PyTorch.', flush=True)
x = torch.from_numpy(np.array([[1.0]], 'float32'))
running_mean = torch._neg_view(torch.from_numpy(np.array([-1.0], 'float32')))
running_var = torch.from_numpy(np.array([1.0], 'float32'))
result = (*torch.ops.aten._native_batch_norm_legit(x, None, None, running_mean, running_var, False, 0.1, 1e-05)[:1], running_mean, running_var)
print('actual:', result[0].numpy(force=True))
