# logsigmoid gives a wrong result (large values, negative values)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([-1000.0], 'float32'), device='cpu')
result = F.logsigmoid(x)
actual = result.detach().numpy()
expected = np.array([-1000.0])
bound = np.array([0.0005])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
