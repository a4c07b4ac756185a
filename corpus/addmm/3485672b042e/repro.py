# addmm accepts an invalid rank
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
left = flow.tensor(np.array([1.0], 'float32'), device='cpu')
right = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
print('expected: an exception: the operands must have the ranks (2, 2)')
try:
    result = flow.addmm(x, left, right, beta=1, alpha=1)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
