# max_unpool3d accepts an invalid shape (rank 5+)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[[[[1.0]]]]], 'float32'), device='cpu')
indices = flow.tensor(np.array([0], 'int64'), device='cpu')
print('expected: an exception: the indices must have the shape of x')
try:
    result = F.max_unpool3d(x, indices, (1, 1, 1), None, (0, 0, 0), None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
