# logit gives a wrong result (8+ elements, tiny values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1e-45], 'float32'))
result = paddle.logit(x, None)
actual = result.numpy()
expected = np.array([np.inf, np.inf, np.inf, np.inf, np.inf, np.inf, np.inf, -103.27892990343184])
bound = np.array([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 5e-05])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
