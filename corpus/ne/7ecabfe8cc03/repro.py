# ne gives a wrong result (integers, mixed dtypes, zero)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([0], 'int32'), device='cpu')
other = flow.tensor(np.array(0.5, 'float32'), device='cpu')
result = flow.ne(x, other)
actual = result.detach().numpy()
expected = np.array([True], 'bool')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
