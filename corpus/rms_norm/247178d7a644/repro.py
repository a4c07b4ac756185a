# rms_norm gives a wrong result (float64, weight)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.tensor(np.array([0.1], 'float64'), device='cpu')
weight = flow.tensor(np.array([1.0], 'float64'), device='cpu')
result = flow._C.rms_layer_norm(x, weight, 1e-05)
actual = result.detach().numpy()
expected = np.array([0.9995003746877732])
bound = np.array([5.98e-11])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
