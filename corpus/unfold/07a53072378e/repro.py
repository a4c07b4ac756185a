# unfold raises RuntimeError (zero size)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an empty float32 tensor of shape (2, 0)')
print('actual, when found: RuntimeError: attibute size should be > 0, but got 0', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = x.unfold(0, 0, 1)
print('actual:', result.detach().numpy())
