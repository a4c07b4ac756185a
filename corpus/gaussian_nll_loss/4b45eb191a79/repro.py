# gaussian_nll_loss gives a tangent of the wrong dtype (a 0-d tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x, target, var):
    result = F.gaussian_nll_loss(x, target, var, False, 1e-06, 'none')
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, target, var, tangent_of_x):
    def results(x):
        return program(x, target, var)[0:1]
    return torch.func.jvp(results, (x,), (tangent_of_x,))[1]

x = torch.from_numpy(np.array(1.0, 'float32'))
target = torch.from_numpy(np.array(1.0, 'float32'))
var = torch.from_numpy(np.array(1.0, 'float32'))
tangent_of_x = torch.from_numpy(np.array(1.0, 'float32'))
result = transformed(x, target, var, tangent_of_x)
actual = (str(result[0].dtype).removeprefix('torch.'), tuple(result[0].shape))
expected = ('float32', ())
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
