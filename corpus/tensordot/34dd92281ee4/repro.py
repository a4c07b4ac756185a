# tensordot accepts an invalid count (negative dims)
# Found by fuzzops on numpy 2.4.6. Exits with 0 once the bug is gone.
import numpy as np

x = np.array([1.0], 'float32')
other = np.array([1.0], 'float32')
print('expected: an exception: there are not so many axes')
try:
    result = np.tensordot(x, other, -1)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
