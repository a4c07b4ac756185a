# logsumexp gives a wrong result (huge values, integers, negative values)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([-2, 2147483647], 'int32'), device='cpu')
result = flow.logsumexp(x, (0,), False)
actual = result.detach().numpy()
expected = np.array(2147483647.0)
bound = np.array(1600.0)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
