# batch_norm gives a wrong result (running_mean, running_var, weight)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
running_mean = flow.tensor(np.array([2.0], 'float32'), device='cpu')
running_var = flow.tensor(np.array([1.0], 'float32'), device='cpu')
weight = flow.tensor(np.array([2.0], 'float32'), device='cpu')
result = (F.batch_norm(x, running_mean, running_var, weight, None, False, 0.1, 1e-05), running_mean, running_var)
actual = result[0].detach().numpy()
expected = np.array([[-1.9999900000749993]])
bound = np.array([[3.3e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
