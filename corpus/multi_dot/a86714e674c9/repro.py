# multi_dot accepts an invalid rank (2+ tensors)
# Found by fuzzops on numpy 2.4.6. Exits with 0 once the bug is gone.
import numpy as np

tensors_0 = np.array([1.0], 'float32')
tensors_1 = np.array([[[1.0]]], 'float32')
print('expected: an exception: only the ends may be vectors, and the rest must be matrices')
try:
    result = np.linalg.multi_dot((tensors_0, tensors_1))
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
