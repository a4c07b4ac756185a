# neg gives a wrong result (complex numbers, NaN)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([complex(np.nan, -1.0)], 'complex64'))
result = paddle.neg(x)
actual = result.numpy()
expected = np.array([complex(np.nan, 1.0)])
right = (np.isclose(actual.real, expected.real, 0, 0, True) & np.isclose(actual.imag, expected.imag, 0, 0, True))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
