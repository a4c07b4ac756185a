# batch_norm gives a gradient that varies for x (a strided view, float64, running_mean, running_var)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

first_result = None
for attempt in range(300):
    x = torch.from_numpy(np.array([[1.0, 1.0]], 'float64')).requires_grad_()
    running_mean = torch.from_numpy(np.array([1.0, 1.0], 'float64'))
    running_var = torch.from_numpy(np.array([1.0, 7.0, 1.0], 'float64')).as_strided((2,), (2,), 0)
    result = gradients = None
    for size in [4]:
        junk = torch.from_numpy(np.full(size, attempt + 0.3, 'float32'))
        [junk + junk for _ in range(4)][-1].numpy(force=True)
    result = (F.batch_norm(x, running_mean, running_var, None, None, False, 0.1, 1e-05), running_mean, running_var)
    upstream = torch.from_numpy(np.array([[1.0, 1.0]], 'float64'))
    gradients = torch.autograd.grad(result[0], [x], upstream, allow_unused=True)
    actual = gradients[0].numpy(force=True).copy()
    first_result = actual if first_result is None else first_result
    if not np.array_equal(actual, first_result, equal_nan=True):
        print('expected, as before:', first_result)
        print('actual:', actual)
        raise SystemExit(1)
