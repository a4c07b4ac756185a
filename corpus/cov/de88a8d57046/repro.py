# cov gives a result of the wrong dtype (an empty tensor)
# Found by fuzzops on numpy 2.4.6. Exits with 0 once the bug is gone.
import numpy as np

x = np.zeros((0, 2), 'float32')
result = np.cov(x, ddof=1, fweights=None, aweights=None, dtype=x.dtype)
actual = (result.dtype.name, tuple(result.shape))
expected = ('float32', (0, 0))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
