# smooth_l1_loss_backward raises ZeroDivisionError (an empty tensor, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: ZeroDivisionError: float division by zero', flush=True)
def program(grad_output, x, target):
    result = torch.ops.aten.smooth_l1_loss_backward(grad_output, x, target, 1, 1.0)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(grad_output, x, target):
    def sample(grad_output, x, target):
        return program(grad_output, x, target)
    return torch.func.vmap(sample, (0, 0, 0))(grad_output, x, target)

grad_output = torch.from_numpy(np.array([1.0, 0.5], 'float32'))
x = torch.from_numpy(np.zeros((2, 0), 'float32'))
target = torch.from_numpy(np.zeros((2, 0), 'float32'))
result = transformed(grad_output, x, target)
print('actual:', result)
