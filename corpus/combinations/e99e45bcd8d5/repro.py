# combinations raises InternalTorchDynamoError
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    return (torch.combinations(x, 2, False),)

print('expected: an empty float32 tensor of shape (0, 2)')
print('actual, when found: InternalTorchDynamoError: PendingUnbackedSymbolNotFound: Pending unbacked symbols {u1} not in returned outputs FakeTensor(..., size=(u0, 2)) ((2, 1), 0).', flush=True)
x = torch.from_numpy(np.array([1.0], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
print('actual:', result[0].numpy(force=True))
