# vector_norm gives a wrong result (dtype, dtype: float64)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0, 1.0], 'float32'), device='cpu')
result = flow.linalg.vector_norm(x, 2, None, False, dtype=flow.float64)
actual = result.detach().numpy()
expected = np.array(1.4142135623730951)
bound = np.array(2.9e-15)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
