# unravel_index accepts an invalid index
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([16], 'int64'))
print('expected: an exception: an index is out of range')
try:
    result = torch.unravel_index(x, (1,))
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
