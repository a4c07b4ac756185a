# cross_entropy gives a wrong result (label_smoothing, probabilities, small values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0], [1.0]]], 'float32'))
probabilities = paddle.to_tensor(np.array([[[1e-08], [1.0]]], 'float32'))
result = F.cross_entropy(x, probabilities, None, -100, 'none', axis=1, label_smoothing=0.5, soft_label=True).squeeze(1)
actual = result.numpy()
expected = np.array([[0.6931471840256812]])
bound = np.array([[2.52e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
