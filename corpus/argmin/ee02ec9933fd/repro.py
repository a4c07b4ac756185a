# argmin gives a wrong result (NaN)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0, np.nan], 'float32'), device='cpu')
result = flow.argmin(x, None, False)
actual = result.detach().numpy()
expected = np.array(1, 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
