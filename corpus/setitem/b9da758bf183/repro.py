# setitem raises RuntimeError
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [1.0]')
print('actual, when found: RuntimeError: Error: expand(tensor{(1,1)}, size=2): the number of sizes provided (1) must be greater or equal to the number of dimensions in the tensor (2)', flush=True)
x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
value = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
result = ((copy := x.clone()).__setitem__(np.s_[()], value), copy)[1]
print('actual:', result.detach().numpy())
