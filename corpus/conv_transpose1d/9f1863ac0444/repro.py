# conv_transpose1d dies with SIGABRT (groups, invalid shape)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: an exception: the groups do not divide the weight')
print('actual, when found: the process ends with SIGABRT: Check failed: *k > 0 (0 vs. 0)', flush=True)
x = flow.tensor(np.array([[[1.0]]], 'float32'), device='cpu')
weight = flow.tensor(np.array([[[1.0]]], 'float32'), device='cpu')
try:
    result = F.conv_transpose1d(x, weight, None, (1,), (0,), (0,), 2, (1,))
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
