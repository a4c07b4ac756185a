# dropout1d raises RuntimeError
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: a result')
print('actual, when found: RuntimeError: dropout probability has to be between 0 and 1, but got 0.5', flush=True)
x = flow.tensor(np.array([[[1.0]]], 'float32'), device='cpu')
result = F.dropout1d(x, 0.5, True)
print('actual:', result.detach().numpy())
