# fractional_max_pool3d gives a wrong result (8+ elements)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x, samples):
    return (F.fractional_max_pool3d(x, (2, 3, 2), (4, 1, 1), return_indices=False, _random_samples=samples),)

x = np.full((1, 7, 4, 4), 1.0, 'float32')
x.flat[[62]] = [2.0]
x = torch.from_numpy(x)
samples = torch.from_numpy(np.array([[[0.5, 0.5, 0.1]]], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, samples)
actual = result[0].numpy(force=True)
expected = np.array([[[[1.0]], [[2.0]], [[1.0]], [[1.0]]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
