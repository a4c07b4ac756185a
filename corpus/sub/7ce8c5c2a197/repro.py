# sub gives a wrong result (alpha, huge values, integers, mixed dtypes)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([1.0], 'float32'), device='cpu')
other = flow.tensor(np.array([2147483647], 'int32'), device='cpu')
result = flow.sub(x, other, alpha=2)
actual = result.detach().numpy()
expected = np.array([-4294967293.0])
bound = np.array([1900.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
