# cov raises RuntimeError (fweights, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: 0.0')
print('actual, when found: RuntimeError: Batching rule not implemented for aten::equal. We could not generate a fallback.', flush=True)
def program(x, fweights):
    result = torch.cov(x, correction=1, fweights=fweights, aweights=None)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, fweights):
    def sample(x, fweights):
        return program(x, fweights)
    return torch.func.vmap(sample, (0, 0))(x, fweights)

x = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
fweights = torch.from_numpy(np.array([[5], [5]], 'int64'))
result = transformed(x, fweights)
print('actual:', result)
