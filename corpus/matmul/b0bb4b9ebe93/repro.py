# matmul gives a wrong result (huge values, integers)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([[16777217]], 'int32'), device='cpu')
other = flow.tensor(np.array([1], 'int32'), device='cpu')
result = flow.matmul(x, other)
actual = result.detach().numpy()
expected = np.array([16777217], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
