# batch_norm gives a wrong secondary result (a strided view, running_mean, running_var, training)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'), device='cpu')
running_mean = flow.as_strided(flow.tensor(np.array([1.0, 7.0, 2.0], 'float32'), device='cpu'), (2,), (2,), 0)
running_var = flow.tensor(np.array([1.0, 1.0], 'float32'), device='cpu')
result = (F.batch_norm(x, running_mean, running_var, None, None, True, 0.1, 1e-05), running_mean, running_var)
actual = result[1].detach().numpy()
expected = np.array([1.0, 1.9])
bound = np.array([7e-07, 1.2e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
