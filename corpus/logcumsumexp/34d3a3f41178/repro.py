# logcumsumexp gives a wrong tangent (half precision, negative values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    result = torch.logcumsumexp(x, 0)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, tangent_of_x):
    def results(x):
        return program(x)[0:1]
    return torch.func.jvp(results, (x,), (tangent_of_x,))[1]

x = torch.from_numpy(np.array([-10.0, 10.0], 'float16'))
tangent_of_x = torch.from_numpy(np.array([-12.0, 12.0], 'float16'))
result = transformed(x, tangent_of_x)
actual = result[0].numpy(force=True)
expected = np.array([-12.0, 11.99999995053232])
bound = np.array([9.42, 9.42])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
