# tril_indices gives a result of the wrong shape (huge offset)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import torch

result = torch.tril_indices(3, 2, 9223372036854775807, dtype=torch.int64, device='cpu')
actual = (str(result.dtype).removeprefix('torch.'), tuple(result.shape))
expected = ('int64', (2, 6))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
