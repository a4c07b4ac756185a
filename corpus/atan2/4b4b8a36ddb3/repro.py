# atan2 raises RuntimeError
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [0.7853982]')
print('actual, when found: RuntimeError: Error: expand(tensor{(1,)}, size=1): the number of sizes provided (0) must be greater or equal to the number of dimensions in the tensor (1)', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
other = flow.tensor(np.array(1.0, 'float32'), device='cpu')
result = flow.atan2(x, other)
print('actual:', result.detach().numpy())
