# add raises RuntimeError (an empty tensor, broadcasting, in-place)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: an empty float32 tensor of shape (0,)')
print("actual, when found: RuntimeError: Error: Tensor with shape (0,) doesn't match the broadcast shape in an inplace operation", flush=True)
x = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
other = flow.tensor(np.array([1.0], 'float32'), device='cpu')
x.add_(other)
print('actual:', x.detach().numpy())
