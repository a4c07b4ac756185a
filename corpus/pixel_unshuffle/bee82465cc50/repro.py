# pixel_unshuffle gives a result of the wrong shape (an empty tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.zeros((0, 2, 2), 'float32'))
result = F.pixel_unshuffle(x, 2)
actual = (str(result.dtype).removeprefix('torch.'), tuple(result.shape))
expected = ('float32', (0, 1, 1))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
