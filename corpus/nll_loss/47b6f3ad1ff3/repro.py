# nll_loss accepts an invalid index
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
target = flow.tensor(np.array([10000], 'int64'), device='cpu')
print('expected: an exception: a class is out of range')
try:
    result = flow.nn.NLLLoss(None, -100, 'none')(x, target)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
