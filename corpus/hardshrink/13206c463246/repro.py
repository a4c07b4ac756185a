# hardshrink dies with SIGABRT (8+ elements, an expanded view, in-place)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: a float32 tensor of shape (129,)')
print('actual, when found: the process ends with SIGABRT: what():  Error: This blob has been allocated memory, but less than needed space.', flush=True)
storage = flow.tensor(np.array([1.0], 'float32'), device='cpu')
x = flow.as_strided(storage, (129,), (0,), 0)
F.hardshrink(x, lambd=0.5, inplace=True)
print('actual:', x.detach().numpy())
