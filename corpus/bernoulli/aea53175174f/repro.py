# bernoulli accepts an invalid range
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    result = torch.bernoulli(x)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

x = torch.from_numpy(np.array([2.0], 'float32'))
print('expected: an exception: a probability is outside [0, 1]')
try:
    compiled = torch.compile(program, fullgraph=True)
    result = compiled(x)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
