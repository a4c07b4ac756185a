# sinh gives a wrong result (8+ elements, large values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = np.full((16,), 1.0, 'float32')
x.flat[[15]] = [89.0]
x = torch.from_numpy(x)
result = torch.sinh(x)
actual = result.numpy(force=True)
expected = np.array([1.1752011936438014, 1.1752011936438014, 1.1752011936438014, 1.1752011936438014, 1.1752011936438014, 1.1752011936438014, 1.1752011936438014, 1.1752011936438014, 1.1752011936438014, 1.1752011936438014, 1.1752011936438014, 1.1752011936438014, 1.1752011936438014, 1.1752011936438014, 1.1752011936438014, 2.2448064095871728e+38])
bound = np.array([5.63e-07, 5.63e-07, 5.63e-07, 5.63e-07, 5.63e-07, 5.63e-07, 5.63e-07, 5.63e-07, 5.63e-07, 5.63e-07, 5.63e-07, 5.63e-07, 5.63e-07, 5.63e-07, 5.63e-07, 1.08e+32])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
