# argmin gives a wrong result (huge values, integers, negative values)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([-2147483647, -2147483648], 'int32'), device='cpu')
result = flow.argmin(x, None, False)
actual = result.detach().numpy()
expected = np.array(1, 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
