# matrix_norm gives a wrong result (infinity, ord)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([[np.inf, 1.0, 1.0], [1.0, 1.0, np.inf]], 'float32'), device='cpu')
result = flow.linalg.matrix_norm(x, float('-inf'), (-2, -1), False)
actual = result.detach().numpy()
expected = np.array(np.inf)
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
