# cross_entropy dies with SIGABRT (invalid shape, target)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: an exception: there must be one target for each sample')
print('actual, when found: the process ends with SIGABRT: Check failed: is_initialized()', flush=True)
x = flow.tensor(np.array([[1.0], [1.0]], 'float32'), device='cpu')
target = flow.tensor(np.array([0], 'int64'), device='cpu')
try:
    result = F.cross_entropy(x, target, None, -100, 'none', 0.0)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
