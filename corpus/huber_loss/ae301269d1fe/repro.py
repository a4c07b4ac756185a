# huber_loss raises ZeroDivisionError (an empty tensor, reduction=mean, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: nan')
print('actual, when found: ZeroDivisionError: float division by zero', flush=True)
def program(x, target):
    result = F.huber_loss(x, target, 'mean', 1.0)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, target, upstream):
    def sample(x, target):
        def results(x):
            return program(x, target)[0:1]
        return (*program(x, target), *torch.func.vjp(results, x)[1]((upstream,)))
    return torch.func.vmap(sample, (0, 0))(x, target)

x = torch.from_numpy(np.zeros((2, 0), 'float32'))
target = torch.from_numpy(np.zeros((2, 0), 'float32'))
upstream = torch.from_numpy(np.array(1.0, 'float32'))
result = transformed(x, target, upstream)
print('actual:', result)
