# addmv gives a result of the wrong shape (an empty tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array(1.0, 'float32'))
left = torch.from_numpy(np.zeros((0, 1), 'float32'))
right = torch.from_numpy(np.array([1.0], 'float32'))
result = torch.addmv(x, left, right, beta=1, alpha=1)
actual = (str(result.dtype).removeprefix('torch.'), tuple(result.shape))
expected = ('float32', (0,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
