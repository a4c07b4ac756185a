# istft gives a result of the wrong shape (complex numbers, length)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1 + 0j], [1 + 0j], [1 + 0j], [1 + 0j], [1 + 0j]], 'complex64'))
result = paddle.signal.istft(x, 8, None, None, None, True, False, True, 5, False)
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('float32', (5,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
