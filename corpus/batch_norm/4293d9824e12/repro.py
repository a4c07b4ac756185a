# batch_norm gives a wrong result (large values, training)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[1806.0], [1806.2882]], 'float32'), device='cpu')
result = F.batch_norm(x, None, None, None, None, True, 0.1, 1e-05)
actual = result.detach().numpy()
expected = np.array([[-0.9997593083134123], [0.9997593083134123]])
bound = np.array([[0.026], [0.026]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
