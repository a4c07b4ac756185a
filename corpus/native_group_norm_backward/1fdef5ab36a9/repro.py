# native_group_norm_backward raises RuntimeError (output_mask)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[0.0]]')
print('actual, when found: RuntimeError: tensor does not have a device', flush=True)
grad_out = torch.from_numpy(np.array([[1.0]], 'float32'))
x = torch.from_numpy(np.array([[1.0]], 'float32'))
mean = torch.from_numpy(np.array([[1.0]], 'float32'))
rstd = torch.from_numpy(np.array([[1.0]], 'float32'))
result = [gradient for gradient, wanted in zip(torch.ops.aten.native_group_norm_backward(grad_out, x, mean, rstd, None, 1, 1, int(np.prod(())), 1, (True, False, True)), (True, False, True), strict=True) if wanted]
print('actual:', result[0].numpy(force=True))
