# fused_scale_tril raises RuntimeError (an empty tensor, fill_value)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.zeros((0, 1, 1), 'float32'), device='cpu')
print('expected: an empty float32 tensor of shape (0, 1, 1)')
print('actual, when found: RuntimeError: Error: The expanded size of the tensor (1) must match the existing size (0) at non-singleton dimension 0. Target sizes: (1,1,1). Tensor sizes: (0,1,1)', flush=True)
result = flow.masked_fill(x * 1, flow.tril(flow.ones((1, 1), device='cpu'), 0) == 0, 1)
print('actual:', result.detach().numpy())
