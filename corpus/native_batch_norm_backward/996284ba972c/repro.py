# native_batch_norm_backward accepts an invalid shape (save_invstd, save_mean, train)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_out = torch.from_numpy(np.array([[1.0, 1.0]], 'float32'))
x = torch.from_numpy(np.array([[1.0, 1.0]], 'float32'))
save_mean = torch.from_numpy(np.array([1.0, 1.0, 1.0], 'float32'))
save_invstd = torch.from_numpy(np.array([1.0], 'float32'))
print('expected: an exception: mean has the wrong size')
try:
    result = [gradient for gradient, wanted in zip(torch.ops.aten.native_batch_norm_backward(grad_out, x, None, None, None, save_mean, save_invstd, True, 1e-05, (True, True, True)), (True, True, True), strict=True) if wanted]
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
