# scatter raises RuntimeError (rank 7+)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [1.0]')
print('actual, when found: RuntimeError: (9 vs 8)', flush=True)
x = flow.tensor(np.array([[[[[[[[[1.0]]]]]]]]], 'float32'), device='cpu')
index = flow.tensor(np.array([[[[[[[[[0]]]]]]]]], 'int64'), device='cpu')
src = flow.tensor(np.array([[[[[[[[[1.0]]]]]]]]], 'float32'), device='cpu')
result = flow.scatter(x, 0, index, src)
print('actual:', result.detach().numpy())
