# tril gives a wrong result (huge diagonal)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([[1.0], [1.0]], 'float32'), device='cpu')
result = flow.tril(x, 9223372036854775807)
actual = result.detach().numpy()
expected = np.array([[1.0], [1.0]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
