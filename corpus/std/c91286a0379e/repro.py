# std gives a wrong result (float64)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.46, 1.46, 1.46, 1.46, 1.46, 1.46], 'float64'), device='cpu')
result = flow.std(x, None, True, False)
actual = result.detach().numpy()
expected = np.array(0.0)
bound = np.array(3.7e-15)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
