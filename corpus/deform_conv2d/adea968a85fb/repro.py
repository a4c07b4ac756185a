# deform_conv2d dies with SIGABRT (integers, invalid call)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: an exception: the operands must have one dtype')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = flow.tensor(np.array([[[[1.0]]]], 'float32'), device='cpu')
offset = flow.tensor(np.array([[[[1.0]], [[1.0]]]], 'float32'), device='cpu')
weight = flow.tensor(np.array([[[[1]]]], 'int32'), device='cpu')
try:
    result = F.deform_conv2d(x, offset, weight, None, (1, 1), (0, 0), (1, 1), None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
