# cast gives a wrong result as copy_ (a negative view, dtype: half precision)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch._neg_view(torch.from_numpy(np.array([-1.0], 'float32')))
result = torch.empty_like(x, dtype=torch.float16).copy_(x)
actual = result.numpy(force=True)
expected = np.array([1.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
