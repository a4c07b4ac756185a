# scaled_modified_bessel_k0 gives a wrong result (tiny values)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([1e-45], 'float32'))
result = torch.special.scaled_modified_bessel_k0(x)
actual = result.numpy(force=True)
expected = np.array([103.39486141909026])
bound = np.array([0.000248])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
