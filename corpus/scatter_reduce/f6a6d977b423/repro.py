# scatter_reduce gives a wrong result (int64, reduce=prod)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1], 'int64'), device='cpu')
index = flow.tensor(np.array([0], 'int64'), device='cpu')
src = flow.tensor(np.array([1], 'int64'), device='cpu')
result = flow.scatter(x, 0, index, src, reduce='multiply')
actual = result.detach().numpy()
expected = np.array([1], 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
