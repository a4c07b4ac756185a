# erfinv raises RuntimeError
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [inf]')
print('actual, when found: RuntimeError: The gradient function for op erfinv is not found. Please check whether it has been implemented and registered correctly.', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu').requires_grad_()
result = flow.erfinv(x)
print('actual:', result.detach().numpy())
