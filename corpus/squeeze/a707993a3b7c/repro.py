# squeeze raises RuntimeError (a negative view, an expanded view, as Tensor.squeeze_, dim)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [1.0, 1.0]')
print('actual, when found: RuntimeError: Trying to resize storage that is not resizable', flush=True)
x = torch._neg_view(torch.from_numpy(np.array([-1.0], 'float32')).as_strided((2, 1), (0, 1), 0))
result = x.squeeze_(1)
print('actual:', result.numpy(force=True))
