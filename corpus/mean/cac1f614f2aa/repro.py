# mean gives a wrong result (half precision, huge values)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([40000.0, 20000.0, 1.0, 1.0, 1.0, 1.0, 10000.0], 'float16'), device='cpu')
result = flow.mean(x)
actual = result.detach().numpy()
expected = np.array(10000.57142857143)
bound = np.array(21.0)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
