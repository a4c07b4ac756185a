# triu_indices raises RuntimeError (huge offset)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import torch

print('expected: an empty int64 tensor of shape (2, 0)')
print('actual, when found: RuntimeError: Storage size calculation overflowed with sizes=[2, 4611686018427387906]', flush=True)
result = torch.triu_indices(2, 1, 9223372036854775807, dtype=torch.int64, device='cpu')
print('actual:', result.numpy(force=True))
