# index_add dies with SIGABRT (negative dim)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [2.0]')
print('actual, when found: the process ends with SIGABRT: Check failed: index >= 0 (-1 vs. 0)', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
index = flow.tensor(np.array([0], 'int64'), device='cpu')
source = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = flow.index_add(x, -1, index, source, alpha=1)
print('actual:', result.detach().numpy())
