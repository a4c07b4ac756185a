# einsum raises InvalidOperation (an empty tensor, y, y_labels, z, z_labels)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: 0.0')
print("actual, when found: InvalidOperation: [<class 'decimal.DivisionUndefined'>]", flush=True)
x = torch.from_numpy(np.array([1.0], 'float32'))
y = torch.from_numpy(np.zeros((0,), 'float32'))
z = torch.from_numpy(np.array([1.0], 'float32'))
result = torch.einsum('a,a,a', x, y, z)
print('actual:', result.numpy(force=True))
