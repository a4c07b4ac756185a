# native_batch_norm_backward raises RuntimeError (half precision, save_invstd, save_mean, train, vmap, weight)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[0.0]]')
print('actual, when found: RuntimeError: expected scalar type Half but found Float', flush=True)
def program(grad_out, x, weight, save_mean, save_invstd):
    result = [gradient for gradient, wanted in zip(torch.ops.aten.native_batch_norm_backward(grad_out, x, weight, None, None, save_mean, save_invstd, True, 1e-05, (True, True, True)), (True, True, True), strict=True) if wanted]
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(grad_out, x, weight, save_mean, save_invstd):
    def sample(grad_out, x, weight, save_mean, save_invstd):
        return program(grad_out, x, weight, save_mean, save_invstd)
    return torch.func.vmap(sample, (0, 0, 0, 0, 0))(grad_out, x, weight, save_mean, save_invstd)

grad_out = torch.from_numpy(np.array([[[1.0]], [[0.5]]], 'float16'))
x = torch.from_numpy(np.array([[[1.0]], [[0.5]]], 'float16'))
weight = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
save_mean = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
save_invstd = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
result = transformed(grad_out, x, weight, save_mean, save_invstd)
print('actual:', result)
