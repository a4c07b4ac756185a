# native_layer_norm_backward raises RuntimeError (an unbatched input, output_mask, vmap, weight)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [0.0]')
print('actual, when found: RuntimeError: false INTERNAL ASSERT FAILED at "/__w/pytorch/pytorch/aten/src/ATen/functorch/BatchRulesHelper.h":456, please report a bug to PyTorch.', flush=True)
def program(grad_out, x, mean, rstd, weight):
    result = [gradient for gradient, wanted in zip(torch.ops.aten.native_layer_norm_backward(grad_out, x, (1,), mean, rstd, weight, None, (True, True, False)), (True, True, False), strict=True) if wanted]
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(grad_out, x, mean, rstd, weight):
    def sample(grad_out, x, mean, rstd, weight):
        return program(grad_out, x, mean, rstd, weight)
    return torch.func.vmap(sample, (None, None, 0, 0, None))(grad_out, x, mean, rstd, weight)

grad_out = torch.from_numpy(np.array([1.0], 'float32'))
x = torch.from_numpy(np.array([1.0], 'float32'))
mean = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
rstd = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
weight = torch.from_numpy(np.array([1.0], 'float32'))
result = transformed(grad_out, x, mean, rstd, weight)
print('actual:', result)
