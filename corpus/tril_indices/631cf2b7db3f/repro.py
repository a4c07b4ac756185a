# tril_indices raises RuntimeError (huge offset)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import torch

print('expected: [[0, 0], [0, 1]]')
print('actual, when found: RuntimeError: Trying to create tensor with negative dimension -2: [2, -2]', flush=True)
result = torch.tril_indices(1, 2, 9223372036854775807, dtype=torch.int64, device='cpu')
print('actual:', result.numpy(force=True))
