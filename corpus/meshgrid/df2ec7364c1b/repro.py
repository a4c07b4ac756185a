# meshgrid accepts an invalid rank
# Found by fuzzops on numpy 2.4.6. Exits with 0 once the bug is gone.
import numpy as np

tensors_0 = np.array([[1.0]], 'float32')
print('expected: an exception: the tensors must be vectors or 0-d')
try:
    result = np.meshgrid(*(tensors_0,), indexing='ij')
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
