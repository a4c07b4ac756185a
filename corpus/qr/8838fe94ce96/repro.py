# qr raises RuntimeError (mode=r, out= a negative view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[1.0]]')
print('actual, when found: RuntimeError: cloned_mutable_input.is_same(returned_output) INTERNAL ASSERT FAILED at "/__w/pytorch/pytorch/aten/src/ATen/native/MathBitsFallback.h":141, please report a bug to PyTorch.', flush=True)
x = torch.from_numpy(np.array([[1.0]], 'float32'))
out = torch._neg_view(torch.from_numpy(np.array([[7.0]], 'float32')))
torch.linalg.qr(x, 'r', out=(x.new_empty(0), out))
print('actual:', out.numpy(force=True))
