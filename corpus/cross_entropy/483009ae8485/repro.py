# cross_entropy gives a wrong result (8+ elements, NaN, probabilities, small values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = np.full((1, 31), 1.0, 'float32')
x.flat[[1]] = [np.nan]
x = paddle.to_tensor(x)
probabilities = paddle.to_tensor(np.full((1, 31), 0.032258064, 'float32'))
result = F.cross_entropy(x, probabilities, None, -100, 'none', axis=-1, label_smoothing=0.0, soft_label=True).squeeze(-1)
actual = result.numpy()
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
