# unfold raises RuntimeError (negative dim)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [[1.0]]')
print('actual, when found: RuntimeError: attibute dimension should be >= 0, but got -1', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = x.unfold(-1, 1, 1)
print('actual:', result.detach().numpy())
