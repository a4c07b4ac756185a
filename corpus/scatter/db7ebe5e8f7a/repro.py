# scatter gives a wrong result (float64, scalar src)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0], 'float64'), device='cpu')
index = flow.tensor(np.array([0], 'int64'), device='cpu')
result = flow.scatter(x, 0, index, 0.1)
actual = result.detach().numpy()
expected = np.array([0.1])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
