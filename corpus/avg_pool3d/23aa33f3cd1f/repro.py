# avg_pool3d raises RuntimeError (padding)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [0.25]')
print('actual, when found: RuntimeError: input image (T: 1 H: 1 W: 1) smaller than kernel size (kT: 2 kH: 2 kW: 1)', flush=True)
x = torch.from_numpy(np.array([[[[1.0]]]], 'float32'))
result = F.avg_pool3d(x, (2, 2, 1), None, (1, 1, 0), False, True, None)
print('actual:', result.numpy(force=True))
