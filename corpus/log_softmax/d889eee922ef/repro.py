# log_softmax gives a wrong result
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([-4.0, -1.0], 'float32'), device='cpu')
result = flow.log_softmax(x, 0)
actual = result.detach().numpy()
expected = np.array([-3.048587351573742, -0.04858735157374206])
bound = np.array([2.46e-06, 1.38e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
