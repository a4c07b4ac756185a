# searchsorted raises RuntimeError
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: 0')
print('actual, when found: RuntimeError: for searchsorted op, input values tensor should have positive dimension', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
values = flow.tensor(np.array(1.0, 'float32'), device='cpu')
result = flow.searchsorted(x, values, False, False)
print('actual:', result.detach().numpy())
