# assign dies with SIGABRT (a strided view, out, rank 7+)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([[[[[[[[[1.0, 1.0]]]]]]]]], 'float32'), device='cpu')
out = flow.as_strided(flow.tensor(np.array([1.0, 7.0, 1.0], 'float32'), device='cpu'), (1, 1, 1, 1, 1, 1, 1, 1, 2), (4, 4, 4, 4, 4, 4, 4, 4, 2), 0)
print('expected: [1.0, 1.0]')
print('actual, when found: the process ends with SIGABRT: Check failed: ndim <= kSliceMaxDims (9 vs. 8)', flush=True)
result = (out.copy_(x), out)[1]
print('actual:', result.detach().numpy())
