# topk accepts an invalid count
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
print('expected: an exception: k must be between 0 and the length of the axis')
try:
    result = flow.topk(x, 2, -1, True, True)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
