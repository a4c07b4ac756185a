# prod gives a wrong result (an empty tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.zeros((0,), 'float32'), device='cpu')
result = flow.prod(x)
actual = result.detach().numpy()
expected = np.array(1.0)
bound = np.array(1.3e-07)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
