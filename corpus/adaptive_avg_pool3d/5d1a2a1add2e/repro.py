# adaptive_avg_pool3d accepts an invalid rank (rank 5+)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[[[[[1.0]]]]]], 'float32'), device='cpu')
print('expected: an exception: x must have channels and 3 spatial axes')
try:
    result = F.adaptive_avg_pool3d(x, (1, 1, 1))
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
