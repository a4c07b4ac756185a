# one_hot dies with SIGABRT (invalid index, num_classes)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: an exception: an index is out of range')
print('actual, when found: the process ends with SIGABRT: Check failed: idx < depth (1073741824 vs. 1)', flush=True)
x = flow.tensor(np.array([1073741824], 'int64'), device='cpu')
try:
    result = F.one_hot(x, 1, 1, 0)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
