# argwhere raises RuntimeError (rank 7+)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [[0, 0, 0, 0, 0, 0, 0, 0]]')
print('actual, when found: RuntimeError: map::at', flush=True)
x = flow.tensor(np.array([[[[[[[[1.0]]]]]]]], 'float32'), device='cpu')
result = flow.argwhere(x, dtype=flow.int64)
print('actual:', result.detach().numpy())
