# interpolate raises IndexError (scale_factor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: [1.0, 1.0, 1.0]')
print('actual, when found: IndexError: tuple index out of range', flush=True)
x = flow.tensor(np.array([[[1.0]]], 'float32'), device='cpu')
result = F.interpolate(x, None, (3.1,), 'nearest', None, None)
print('actual:', result.detach().numpy())
