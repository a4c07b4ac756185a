# setitem raises RuntimeError (a tensor in key)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

print('expected: [[1.0], [1.0]]')
print('actual, when found: RuntimeError: Error: The tensor size mismatch. Target sizes: (2,1), value sizes: (2,1,1)', flush=True)
x = flow.tensor(np.array([[1.0], [1.0]], 'float32'), device='cpu')
key_0 = flow.tensor(np.array([[0], [1]], 'int64'), device='cpu')
value = flow.tensor(np.array([[[1.0]], [[1.0]]], 'float32'), device='cpu')
result = ((copy := x.clone()).__setitem__(np.s_[key_0,], value), copy)[1]
print('actual:', result.detach().numpy())
