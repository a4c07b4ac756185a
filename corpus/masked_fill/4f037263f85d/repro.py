# masked_fill raises RuntimeError (an empty tensor, broadcasting, scalar value)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
mask = flow.tensor(np.array([True], 'bool'), device='cpu')
print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: RuntimeError: Error: The expanded size of the tensor (1) must match the existing size (0) at non-singleton dimension 0. Target sizes: (1,). Tensor sizes: (0,)', flush=True)
result = flow.masked_fill(x, mask, 1)
print('actual:', result.detach().numpy())
