# index_add raises RuntimeError
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [2.0]')
print('actual, when found: RuntimeError: The gradient function for op index_add is not found. Please check whether it has been implemented and registered correctly.', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu').requires_grad_()
index = flow.tensor(np.array([0], 'int64'), device='cpu')
source = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = flow.index_add(x, 0, index, source, alpha=1)
print('actual:', result.detach().numpy())
