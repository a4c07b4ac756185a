# tril_indices accepts an invalid count (negative row)
# Found by fuzzops on numpy 2.4.6. Exits with 0 once the bug is gone.
import numpy as np

print('expected: an exception: a size is negative')
try:
    result = np.array(np.tril_indices(-1, 0, 1), 'int64')
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
