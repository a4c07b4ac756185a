# remainder gives a wrong result (8+ elements, tiny values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.full((16,), 1.0, 'float32'))
other = np.full((16,), 1.0, 'float32')
other.flat[[15]] = [1e-45]
other = torch.from_numpy(other)
result = torch.remainder(x, other)
actual = result.numpy(force=True)
expected = np.array([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
