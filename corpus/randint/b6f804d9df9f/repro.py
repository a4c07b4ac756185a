# randint accepts an invalid range (dtype: integers)
# Found by fuzzops on numpy 2.4.6. Exits with 0 once the bug is gone.
import numpy as np

print('expected: an exception: the lower bound is not below the upper')
try:
    result = np.random.randint(1, 1, (0,), 'int32')
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
