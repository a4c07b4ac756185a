# kl_div gives a wrong result
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
target = flow.tensor(np.array([1e-30], 'float32'), device='cpu')
result = F.kl_div(x, target, False, 'none')
actual = result.detach().numpy()
expected = np.array([-7.00775530088716e-29])
bound = np.array([5.87e-35])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
