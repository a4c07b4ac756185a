# histogramdd raises RuntimeError (vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [2.0]')
print('actual, when found: RuntimeError: Batching rule not implemented for aten::histogramdd. We could not generate a fallback.', flush=True)
def program(x):
    result = (lambda hist, edges: (hist, *edges))(*torch.histogramdd(x, (1,), weight=None, density=False))
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x):
    def sample(x):
        return program(x)
    return torch.func.vmap(sample, (0,))(x)

x = torch.from_numpy(np.array([[[1.0], [2.0]], [[0.5], [1.0]]], 'float32'))
result = transformed(x)
print('actual:', result)
