# logaddexp gives a wrong result
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([-10.0], 'float32'), device='cpu')
other = flow.tensor(np.array(0.001, 'float32'), device='cpu')
result = flow.logaddexp(x, other)
actual = result.detach().numpy()
expected = np.array([0.0010453535715337998])
bound = np.array([7.7e-10])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
