# tensorinv raises ValueError (an empty tensor)
# Found by fuzzops on numpy 2.4.6. Exits with 0 once the bug is gone.
import numpy as np

print('expected: an empty float32 tensor of shape (0, 0, 1)')
print('actual, when found: ValueError: cannot reshape array of size 0 into shape (0,newaxis)', flush=True)
x = np.zeros((0, 1, 0), 'float32')
result = np.linalg.tensorinv(x, 2)
print('actual:', np.asarray(result))
