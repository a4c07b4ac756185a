# native_layer_norm_backward raises RuntimeError (bias, half precision, output_mask)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [0.0]')
print('actual, when found: RuntimeError: expected scalar type Half but found Float', flush=True)
grad_out = torch.from_numpy(np.array([1.0], 'float16'))
x = torch.from_numpy(np.array([1.0], 'float16'))
mean = torch.from_numpy(np.array([1.0], 'float32'))
rstd = torch.from_numpy(np.array([1.0], 'float32'))
bias = torch.from_numpy(np.array([1.0], 'float32'))
result = [gradient for gradient, wanted in zip(torch.ops.aten.native_layer_norm_backward(grad_out, x, (1,), mean, rstd, None, bias, (True, False, False)), (True, False, False), strict=True) if wanted]
print('actual:', result.numpy(force=True))
