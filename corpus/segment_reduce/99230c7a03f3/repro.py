# segment_reduce gives a wrong result (a strided view, axis)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1.0, 1.0], 'float32')).as_strided((2, 1), (1, 2), 0)
result = torch.segment_reduce(x, 'sum', lengths=torch.tensor((1,), device='cpu').repeat(2, 1), axis=1, initial=None)
actual = result.numpy(force=True)
expected = np.array([[1.0], [1.0]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
