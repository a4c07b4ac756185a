# pow gives a wrong result (infinity, negative values, scalar other)
# Found by fuzzops on numpy 2.4.6. Exits with 0 once the bug is gone.
import numpy as np

x = np.array([-np.inf], 'float32')
result = np.power(x, np.asarray(0.5, x.dtype))
actual = np.asarray(result)
expected = np.array([np.inf])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
