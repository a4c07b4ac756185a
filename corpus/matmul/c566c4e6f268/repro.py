# matmul raises RuntimeError
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: 1.0')
print('actual, when found: RuntimeError: (1 vs 2)', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
other = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = flow.matmul(x, other)
print('actual:', result.detach().numpy())
