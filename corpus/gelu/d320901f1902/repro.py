# gelu gives a wrong result (approximate=tanh, float64)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([1.0], 'float64'), device='cpu')
result = F.gelu(x, 'tanh')
actual = result.detach().numpy()
expected = np.array([0.8411919906082768])
bound = np.array([1.3e-15])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
