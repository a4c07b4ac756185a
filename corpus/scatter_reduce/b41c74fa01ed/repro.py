# scatter_reduce gives a wrong tangent (reduce=prod)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, index, src):
    result = torch.scatter_reduce(x, 0, index, src, 'prod', include_self=True)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, index, src, tangent_of_x):
    def results(x):
        return program(x, index, src)[0:1]
    return torch.func.jvp(results, (x,), (tangent_of_x,))[1]

x = torch.from_numpy(np.array([1.0], 'float32'))
index = torch.from_numpy(np.array([0], 'int64'))
src = torch.from_numpy(np.array([1.0], 'float32'))
tangent_of_x = torch.from_numpy(np.array([1.0], 'float32'))
result = transformed(x, index, src, tangent_of_x)
actual = result[0].numpy(force=True)
expected = np.array([1.0])
bound = np.array([2.06e-05])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
