# log_ndtr gives a wrong second derivative for x (large values, negative values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    result = torch.special.log_ndtr(x)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, tangent_of_x, upstream):
    def results(x):
        return program(x)[0:1]
    def gradients(x, upstream):
        return torch.func.vjp(results, x)[1]((upstream,))
    return torch.func.vjp(gradients, x, upstream)[1]((tangent_of_x,))

x = torch.from_numpy(np.array([-1000.0], 'float32'))
tangent_of_x = torch.from_numpy(np.array([-320.0], 'float32'))
upstream = torch.from_numpy(np.array([1.0], 'float32'))
result = transformed(x, tangent_of_x, upstream)
actual = result[0].numpy(force=True)
expected = np.array([319.99967996776104])
bound = np.array([486000.0])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
