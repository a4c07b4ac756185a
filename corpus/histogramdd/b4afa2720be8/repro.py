# histogramdd raises RuntimeError (2+ bins, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[1.0]]')
print('actual, when found: RuntimeError: Batching rule not implemented for aten::histogramdd.TensorList_bins. We could not generate a fallback.', flush=True)
def program(x, bins_0, bins_1):
    result = (lambda hist, edges: (hist, *edges))(*torch.histogramdd(x, (bins_0, bins_1), weight=None, density=False))
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, bins_0, bins_1):
    def sample(x, bins_0, bins_1):
        return program(x, bins_0, bins_1)
    return torch.func.vmap(sample, (0, 0, 0))(x, bins_0, bins_1)

x = torch.from_numpy(np.array([[[1.0, 1.0]], [[0.5, 0.5]]], 'float32'))
bins_0 = torch.from_numpy(np.array([[0.5, 1.0], [0.25, 0.5]], 'float32'))
bins_1 = torch.from_numpy(np.array([[0.5, 1.0], [0.25, 0.5]], 'float32'))
result = transformed(x, bins_0, bins_1)
print('actual:', result)
