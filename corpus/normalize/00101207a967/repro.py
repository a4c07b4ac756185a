# normalize gives a wrong result (eps)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
result = F.normalize(x, 2.0, -1, 2.0)
actual = result.detach().numpy()
expected = np.array([0.5])
bound = np.array([3.1e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
