# avg_pool3d raises RuntimeError (ceil_mode)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [1.0]')
print('actual, when found: RuntimeError: input image (T: 1 H: 1 W: 1) smaller than kernel size (kT: 1 kH: 1 kW: 2)', flush=True)
x = torch.from_numpy(np.array([[[[1.0]]]], 'float32'))
result = F.avg_pool3d(x, (1, 1, 2), None, (0, 0, 0), True, True, None)
print('actual:', result.numpy(force=True))
