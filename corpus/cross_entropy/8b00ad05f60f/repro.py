# cross_entropy gives a wrong result (8+ elements, probabilities, small values, weight)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 1.0]]], 'float32'))
probabilities = paddle.to_tensor(np.array([[[0.15714589, 0.23309335, 0.035080586], [0.011207436, 0.29809156, 0.7268568], [0.8316467, 0.4688151, 0.23806258]]], 'float32'))
weight = paddle.to_tensor(np.array([1.0, 1.0, 1.0], 'float32'))
result = F.cross_entropy(x, probabilities, weight, -100, 'none', axis=1, label_smoothing=0.0, soft_label=True).squeeze(1)
actual = result.numpy()
expected = np.array([[1.098612298899734, 1.0986122886681098, 1.0986122641122116]])
bound = np.array([[3.62e-06, 3.62e-06, 3.62e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
