# native_batch_norm accepts an invalid shape (running_mean, running_var)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[1.0]], 'float32'))
running_mean = torch.from_numpy(np.array([1.0], 'float32'))
running_var = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
print('expected: an exception: a parameter has the wrong length')
try:
    result = (*torch.ops.aten.native_batch_norm(x, None, None, running_mean, running_var, False, 0.1, 1e-05)[:1], running_mean, running_var)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
