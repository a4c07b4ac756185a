# matmul dies with SIGABRT (invalid shape)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an exception: the shapes do not broadcast')
print('actual, when found: the process ends with SIGABRT: Check failed: ((a_batch_dim != 1 && b_batch_dim == 1) || (a_batch_dim == 1 && b_batch_dim != 1) || (a_batch_dim == b_batch_dim)) Batch Dims could not broadcast, please check.', flush=True)
x = flow.tensor(np.array([[[1.0]], [[1.0]], [[1.0]]], 'float32'), device='cpu')
other = flow.tensor(np.array([[[1.0]], [[1.0]]], 'float32'), device='cpu')
try:
    result = flow.matmul(x, other)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
