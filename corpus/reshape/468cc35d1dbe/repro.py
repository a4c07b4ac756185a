# reshape accepts an invalid count (negative shape)
# Found by fuzzops on numpy 2.4.6. Exits with 0 once the bug is gone.
import numpy as np

x = np.array([1.0], 'float32')
print('expected: an exception: only one size may be -1')
try:
    result = np.reshape(x, (-2,))
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
