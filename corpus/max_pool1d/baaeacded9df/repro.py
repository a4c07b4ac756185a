# max_pool1d accepts an invalid rank
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[[[1.0]]]], 'float32'), device='cpu')
print('expected: an exception: x must have channels and 1 spatial axes')
try:
    result = F.max_pool1d(x, (1,), None, (0,), (1,), False, False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
