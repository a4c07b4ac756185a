# index_put raises BackendCompilerFailed (8+ elements, a mask in indices, a tensor in indices)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, indices_0, indices_1, indices_2, values):
    return (torch.index_put(x, (indices_0, indices_1, indices_2), values, False),)

print('expected: a float32 tensor of shape (2, 2, 2, 2)')
print('actual, when found: BackendCompilerFailed: PendingUnbackedSymbolNotFound: Pending unbacked symbols {u0} not in returned outputs FakeTensor(..., size=(2, 2)) ((2, 1), 0).', flush=True)
x = torch.from_numpy(np.full((2, 2, 2, 2), 1.0, 'float32'))
indices_0 = torch.from_numpy(np.array([True, True], 'bool'))
indices_1 = torch.from_numpy(np.array([0, 0], 'int64'))
indices_2 = torch.from_numpy(np.array([0, 0], 'int64'))
values = torch.from_numpy(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32')).requires_grad_()
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, indices_0, indices_1, indices_2, values)
print('actual:', result[0].numpy(force=True))
