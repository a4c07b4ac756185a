# adaptive_avg_pool3d accepts an invalid rank (rank 5+)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([[[[[[1.0]]]]]], 'float32'))
print('expected: an exception: x must have channels and 3 spatial axes')
try:
    result = F.adaptive_avg_pool3d(x, (None, None, None))
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
