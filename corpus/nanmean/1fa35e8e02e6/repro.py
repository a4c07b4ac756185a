# nanmean gives a wrong result (8+ elements, an expanded view, half precision, rank 5+)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.full((1080,), 1.0, 'float16')).as_strided((90, 2, 2, 3, 3), (12, 6, 3, 1, 0), 0)
result = torch.nanmean(x, None, False)
actual = result.numpy(force=True)
expected = np.array(1.0)
bound = np.array(0.0051)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
