# batch_norm gives a wrong result (training, weight)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[1.0], [2.0]], 'float32'), device='cpu')
weight = flow.tensor(np.array([2.0], 'float32'), device='cpu')
result = F.batch_norm(x, None, None, weight, None, True, 0.1, 1e-05)
actual = result.detach().numpy()
expected = np.array([[-1.99996000119996], [1.99996000119996]])
bound = np.array([[1.5e-05], [1.6e-05]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
