# embedding gives a wrong result (float64, max_norm)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([0], 'int64'), device='cpu')
weight = flow.tensor(np.array([[2.0]], 'float64'), device='cpu')
result = F.embedding(x, weight.clone(), None, 1.0, 2.0, False)
actual = result.detach().numpy()
expected = np.array([[1.0]])
bound = np.array([[2.57e-15]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
