# scatter dies with SIGABRT (8+ elements, an expanded view, in-place)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: a float32 tensor of shape (11, 3, 2, 2)')
print('actual, when found: the process ends with SIGABRT: what():  Error: This blob has been allocated memory, but less than needed space.', flush=True)
storage = flow.tensor(np.full((66,), 1.0, 'float32'), device='cpu')
x = flow.as_strided(storage, (11, 3, 2, 2), (6, 2, 1, 0), 0)
index = flow.tensor(np.array([[[[0]]]], 'int64'), device='cpu')
src = flow.tensor(np.array([[[[1.0]]]], 'float32'), device='cpu')
x.scatter_(0, index, src)
print('actual:', x.detach().numpy())
