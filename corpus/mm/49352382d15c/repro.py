# mm gives a wrong result (integers, large values)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([[30000, 1]], 'int32'), device='cpu')
other = flow.tensor(np.array([[1000], [1]], 'int32'), device='cpu')
result = flow.mm(x, other)
actual = result.detach().numpy()
expected = np.array([[30000001]], 'int32')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
