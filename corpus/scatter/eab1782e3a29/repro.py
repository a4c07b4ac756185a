# scatter accepts an invalid shape
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
index = flow.tensor(np.array([0, 0], 'int64'), device='cpu')
src = flow.tensor(np.array([1.0], 'float32'), device='cpu')
print('expected: an exception: the index is larger than src')
try:
    result = flow.scatter(x, 0, index, src)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
