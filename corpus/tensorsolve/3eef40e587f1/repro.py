# tensorsolve gives a wrong second derivative (second-derivative by forward over forward)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, other):
    result = torch.linalg.tensorsolve(x, other, None)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, other, tangent_of_x):
    def results(x):
        return program(x, other)[0:1]
    def tangents(x):
        return torch.func.jvp(results, (x,), (tangent_of_x,))[1]
    return torch.func.jvp(tangents, (x,), (tangent_of_x,))[1]

x = torch.from_numpy(np.array([1.0], 'float32'))
other = torch.from_numpy(np.array([1.0], 'float32'))
tangent_of_x = torch.from_numpy(np.array([1.0], 'float32'))
result = transformed(x, other, tangent_of_x)
actual = result[0].numpy(force=True)
expected = np.array(2.0)
bound = np.array(0.0011)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
