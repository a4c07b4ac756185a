# householder_product gives a wrong second derivative
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, tau):
    result = torch.linalg.householder_product(x, tau)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, tau, tangent_of_x, upstream):
    def results(x):
        return program(x, tau)[0:1]
    def gradients(x, upstream):
        return torch.func.vjp(results, x)[1]((upstream,))
    return torch.func.vjp(gradients, x, upstream)[1]((tangent_of_x,))

x = torch.from_numpy(np.array([[1.0]], 'float32'))
tau = torch.from_numpy(np.array([1.0], 'float32'))
tangent_of_x = torch.from_numpy(np.array([[1.0]], 'float32'))
upstream = torch.from_numpy(np.array([[1.0]], 'float32'))
result = transformed(x, tau, tangent_of_x, upstream)
actual = result[1].numpy(force=True)
expected = np.array([[0.0]])
bound = np.array([[1.4e-09]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
