# max_pool2d gives a wrong secondary result (huge values, integers, negative values, padding, return_indices)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x):
    return tuple(F.max_pool2d(x, (1, 3), None, (0, 1), (1, 1), False, True))

x = torch.from_numpy(np.array([[[[-2147483648]]]], 'int32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
actual = result[1].numpy(force=True)
expected = np.array([[[[0]]]], 'int64')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
