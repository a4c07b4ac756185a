# cholesky_inverse gives a wrong tangent (zero)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    result = torch.cholesky_inverse(x, False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, tangent_of_x):
    def results(x):
        return program(x)[0:1]
    return torch.func.jvp(results, (x,), (tangent_of_x,))[1]

x = torch.from_numpy(np.array([[1.0, 0.0], [1.0, 1.0]], 'float32'))
tangent_of_x = torch.from_numpy(np.array([[1.0, 0.0], [1.0, 1.0]], 'float32'))
result = transformed(x, tangent_of_x)
actual = result[0].numpy(force=True)
actual = actual.reshape(-1)[[1, 2, 3]]
expected = np.array([2.0, 2.0, -2.0])
bound = np.array([0.000776, 0.000776, 0.000416])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
