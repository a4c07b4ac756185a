# grid_sample accepts an invalid shape
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[[[1.0]]]], 'float32'), device='cpu')
grid = flow.tensor(np.array([[[[1.0, 1.0]]], [[[1.0, 1.0]]]], 'float32'), device='cpu')
print('expected: an exception: each image needs one grid')
try:
    result = F.grid_sample(x, grid, 'bilinear', 'zeros', False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
