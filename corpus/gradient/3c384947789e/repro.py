# gradient accepts an invalid count (edge_order)
# Found by fuzzops on numpy 2.4.6. Exits with 0 once the bug is gone.
import numpy as np

x = np.array([1.0, 1.0, 1.0], 'float32')
print('expected: an exception: the order at the edges must be 1 or 2')
try:
    result = (lambda slopes: (slopes,) if isinstance(slopes, np.ndarray) else tuple(slopes))(np.gradient(x, 1, axis=None, edge_order=0))
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
