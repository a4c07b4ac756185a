# matrix_exp gives a wrong result
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[0.0, 0.5], [0.5, 0.0]], 'float32'))
result = torch.linalg.matrix_exp(x)
actual = result.numpy(force=True)
expected = np.array([[1.1276259652063807, 0.5210953054937474], [0.5210953054937474, 1.1276259652063807]])
bound = np.array([[3.56e-06, 3.56e-06], [3.56e-06, 3.56e-06]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
