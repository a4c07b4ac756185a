# cross_entropy gives a result of the wrong shape (label_smoothing, target)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
target = paddle.to_tensor(np.array([0], 'int64'))
result = F.cross_entropy(x, target, None, -100, 'none', axis=-1, label_smoothing=0.1)
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('float32', (1,))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
