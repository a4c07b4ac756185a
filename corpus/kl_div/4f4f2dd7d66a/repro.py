# kl_div gives a wrong result (float64)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([2.0], 'float64'), device='cpu')
target = flow.tensor(np.array([7.0], 'float64'), device='cpu')
result = F.kl_div(x, target, False, 'none')
actual = result.detach().numpy()
expected = np.array([-0.3786289566128069])
bound = np.array([3.1e-14])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
