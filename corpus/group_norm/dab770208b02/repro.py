# group_norm raises AssertionError
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [[0.0]]')
print('actual, when found: AssertionError: The dimensions of input tensor must larger than 2', flush=True)
x = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
result = [(m := flow.nn.GroupNorm(1, 1, 1e-05, affine=False)), vars(m).update(weight=None, bias=None), m(x)][-1]
print('actual:', result.detach().numpy())
