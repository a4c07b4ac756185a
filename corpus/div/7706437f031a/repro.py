# div gives a result of the wrong dtype in place (complex numbers, float64, mixed dtypes)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1 + 0j], 'complex64'))
other = paddle.to_tensor(np.array(1 + 0j, 'complex128'))
x.divide_(other)
actual = (str(x.dtype).removeprefix('paddle.'), tuple(x.shape))
expected = ('complex64', (1,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
