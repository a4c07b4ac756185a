# embedding_bag accepts an invalid index (int32 indices, negative indices, offsets)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.array([0], 'int32'))
weight = torch.from_numpy(np.array([[1.0]], 'float32'))
offsets = torch.from_numpy(np.array([0, -1], 'int32'))
print('expected: an exception: an offset is out of range')
try:
    result = F.embedding_bag(x, weight, offsets, None, 2.0, False, 'sum', False, None, False, None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
