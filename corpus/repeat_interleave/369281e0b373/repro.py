# repeat_interleave gives a result of the wrong shape (a strided view, dim)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0, 1.0], 'float32'), device='cpu')
repeats = flow.as_strided(flow.tensor(np.array([0, 7, 0], 'int64'), device='cpu'), (2,), (2,), 0)
result = flow.repeat_interleave(x, repeats, dim=0)
actual = (str(result.dtype).removeprefix('oneflow.'), tuple(result.shape))
expected = ('float32', (0,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
