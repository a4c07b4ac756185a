# bincount gives a result of the wrong shape (an empty tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.zeros((0,), 'int64'), device='cpu')
result = flow.bincount(x, None, 0)
actual = (str(result.dtype).removeprefix('oneflow.'), tuple(result.shape))
expected = ('int64', (0,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
