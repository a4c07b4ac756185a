# mse_loss raises RuntimeError (reduction=mean, second-derivative by forward over reverse)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: 0.0')
print('actual, when found: RuntimeError: ZeroTensors are immutable. Please use the materialized zero tensor obtained using .clone() if you want a mutable tensor.', flush=True)
def program(x, target):
    result = F.mse_loss(x, target, reduction='mean')
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, target, tangent_of_x, upstream):
    def results(x):
        return program(x, target)[0:1]
    def gradients(x):
        return torch.func.vjp(results, x)[1]((upstream,))
    return torch.func.jvp(gradients, (x,), (tangent_of_x,))[1]

x = torch.from_numpy(np.array([1.0], 'float32'))
target = torch.from_numpy(np.array([1.0], 'float32'))
tangent_of_x = torch.from_numpy(np.array([1.0], 'float32'))
upstream = torch.from_numpy(np.array(1.0, 'float32'))
result = transformed(x, target, tangent_of_x, upstream)
print('actual:', result)
