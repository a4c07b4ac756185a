# logaddexp gives a wrong result (infinity)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([np.inf], 'float32'), device='cpu')
other = flow.tensor(np.array([np.inf], 'float32'), device='cpu')
result = flow.logaddexp(x, other)
actual = result.detach().numpy()
expected = np.array([np.inf])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
