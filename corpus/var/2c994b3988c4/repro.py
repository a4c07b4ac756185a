# var raises IndexError (dim)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: nan')
print('actual, when found: IndexError: Error: Dimension out of range (expected to be in range of [-1, 0], but got 1)', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = flow.var(x, 0, True, False)
print('actual:', result.detach().numpy())
