# repeat raises RuntimeError
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: RuntimeError: Error: The expanded size of the tensor (0) must match the existing size (2) at non-singleton dimension 0. Target sizes: (0,). Tensor sizes: (2,)', flush=True)
x = flow.tensor(np.array([1.0, 1.0], 'float32'), device='cpu')
result = flow.repeat(x, (0,))
print('actual:', result.detach().numpy())
