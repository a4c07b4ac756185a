# std_mean gives a tangent of the wrong dtype (half precision)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    result = torch.std_mean(x, None, correction=1, keepdim=False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, tangent_of_x):
    def results(x):
        return program(x)[0:1]
    return torch.func.jvp(results, (x,), (tangent_of_x,))[1]

x = torch.from_numpy(np.array([1.0], 'float16'))
tangent_of_x = torch.from_numpy(np.array([1.0], 'float16'))
result = transformed(x, tangent_of_x)
actual = (str(result[0].dtype).removeprefix('torch.'), tuple(result[0].shape))
expected = ('float16', ())
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
