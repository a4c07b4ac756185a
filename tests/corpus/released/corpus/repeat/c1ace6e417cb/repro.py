# repeat accepts an invalid count (negative repeats)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
print('expected: an exception: a size is negative')
try:
    result = flow.repeat(x, (-1,))
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
