# gt gives a wrong result (NaN)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
other = flow.tensor(np.array([np.nan], 'float32'), device='cpu')
result = flow.gt(x, other)
actual = result.detach().numpy()
expected = np.array([False], 'bool')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
