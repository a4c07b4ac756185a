# pixel_unshuffle raises RuntimeError (a strided view, rank 5+)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [1.0, 1.0]')
print('actual, when found: RuntimeError: Unsupported memory format. Supports only ChannelsLast, Contiguous', flush=True)
x = torch.from_numpy(np.array([1.0, 1.0], 'float32')).as_strided((1, 1, 2, 1, 1), (2, 1, 1, 1, 1), 0)
result = F.pixel_unshuffle(x, 1)
print('actual:', result.numpy(force=True))
