# cov gives a result of the wrong dtype (aweights)
# Found by fuzzops on numpy 2.4.6. Exits with 0 once the bug is gone.
import numpy as np

x = np.array([1.0, 1.0], 'float32')
aweights = np.array([1.0, 1.0], 'float32')
result = np.cov(x, ddof=1, fweights=None, aweights=aweights, dtype=x.dtype)
actual = (result.dtype.name, tuple(result.shape))
expected = ('float32', ())
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
