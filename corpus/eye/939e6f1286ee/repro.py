# eye writes outside its view with out= (out= a strided view)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
storage = paddle.to_tensor(np.array([7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0, 7.0], 'float32'))
out = paddle.as_strided(storage, (2, 2), (4, 2), 4)
paddle.eye(2, None, 'float32', out=out)
actual = storage.numpy()[[0, 2, 4, 6]]
expected = np.array([7.0, 7.0, 7.0, 7.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
