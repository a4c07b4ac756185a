# div raises RuntimeError (broadcasting, rounding_mode=floor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [1.0, 1.0]')
print('actual, when found: RuntimeError: Error: Tensor descriptions should have the same shape: expected (2,) but got (1,)', flush=True)
x = flow.tensor(np.array([1.0, 1.0], 'float32'), device='cpu')
other = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = flow.floor_divide(x, other)
print('actual:', result.detach().numpy())
