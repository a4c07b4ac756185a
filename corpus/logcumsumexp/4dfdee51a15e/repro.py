# logcumsumexp gives a wrong second derivative for x (large values, negative values, second-derivative by forward over reverse)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    result = torch.logcumsumexp(x, 0)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, tangent_of_x, upstream):
    def results(x):
        return program(x)[0:1]
    def gradients(x):
        return torch.func.vjp(results, x)[1]((upstream,))
    return torch.func.jvp(gradients, (x,), (tangent_of_x,))[1]

x = torch.from_numpy(np.array([-100.0, 1.0], 'float32'))
tangent_of_x = torch.from_numpy(np.array([-96.0, 1.0], 'float32'))
upstream = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
result = transformed(x, tangent_of_x, upstream)
actual = result[0].numpy(force=True)
expected = np.array([0.0, 0.0])
bound = np.array([0.0182, 0.00034])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
