# cross_entropy gives a wrong result (large values, probabilities)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0, 100.0]], 'float32'))
probabilities = paddle.to_tensor(np.array([[0.7400698, 0.25993022]], 'float32'))
result = F.cross_entropy(x, probabilities, None, -100, 'none', axis=-1, label_smoothing=0.0, soft_label=True).squeeze(-1)
actual = result.numpy()
expected = np.array([73.26691085100174])
bound = np.array([0.00011])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
