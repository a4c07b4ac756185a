# celu accepts an invalid call (alpha)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x):
    result = F.celu(x, 0.0)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

x = torch.from_numpy(np.array([1.0], 'float32'))
print('expected: an exception: alpha must not be zero')
try:
    compiled = torch.compile(program, fullgraph=True)
    result = compiled(x)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
