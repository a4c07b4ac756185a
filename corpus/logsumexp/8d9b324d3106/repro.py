# logsumexp gives a result of the wrong dtype (a 0-d tensor, float64)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array(1.0, 'float64'), device='cpu')
result = flow.logsumexp(x, (0,), False)
actual = (str(result.dtype).removeprefix('oneflow.'), tuple(result.shape))
expected = ('float64', ())
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
