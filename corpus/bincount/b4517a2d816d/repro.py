# bincount raises RuntimeError (int32 indices, integers, weights)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [1]')
print('actual, when found: RuntimeError: Cannot find the kernel matching Current OperatorConf.  The Info of OperatorConf are', flush=True)
x = flow.tensor(np.array([0], 'int32'), device='cpu')
weights = flow.tensor(np.array([1], 'int32'), device='cpu')
result = flow.bincount(x, weights, 0)
print('actual:', result.detach().numpy())
