# diagonal gives a result of the wrong shape (huge offset)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([[1.0]], 'float32'), device='cpu')
result = flow.diagonal(x, 4294967296, 0, 1)
actual = (str(result.dtype).removeprefix('oneflow.'), tuple(result.shape))
expected = ('float32', (0,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
