# bincount accepts an invalid rank
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([[0]], 'int64'), device='cpu')
print('expected: an exception: x must be a vector')
try:
    result = flow.bincount(x, None, 0)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
