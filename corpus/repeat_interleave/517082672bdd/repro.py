# repeat_interleave raises RuntimeError (dim, int32 indices)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: RuntimeError: Error: repeats has to be Long tensor', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
repeats = flow.tensor(np.array([0], 'int32'), device='cpu')
result = flow.repeat_interleave(x, repeats, dim=0)
print('actual:', result.detach().numpy())
