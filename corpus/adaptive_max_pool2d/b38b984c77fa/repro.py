# adaptive_max_pool2d gives a wrong secondary result (NaN, return_indices)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x):
    return tuple(F.adaptive_max_pool2d(x, (4, 17), True))

x = torch.from_numpy(np.array([[[[1.0, np.nan]]]], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
actual = result[1].numpy(force=True)
actual = actual.reshape(-1)[[8, 25, 42, 59]]
expected = np.array([1, 1, 1, 1], 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
