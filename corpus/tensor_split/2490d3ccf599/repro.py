# tensor_split raises RuntimeError (negative sections)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: RuntimeError: Slice stop must be greater or equal to 0', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = tuple(flow.tensor_split(x, (-1,), 0))
print('actual:', result[0].detach().numpy())
