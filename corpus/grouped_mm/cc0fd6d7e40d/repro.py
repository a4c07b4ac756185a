# grouped_mm gives a gradient that varies for x (8+ elements, int32 indices, offs)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

first_result = None
for attempt in range(300):
    x = torch.from_numpy(np.array([[1.0, 1.0, 1.0, 1.0]], 'float32')).requires_grad_()
    other = torch.from_numpy(np.full((4, 12), 1.0, 'float32'))
    offs = torch.from_numpy(np.array([0], 'int32'))
    result = gradients = None
    for size in [4, 12]:
        junk = torch.from_numpy(np.full(size, attempt + 0.3, 'float32'))
        [junk + junk for _ in range(4)][-1].numpy(force=True)
    result = F.grouped_mm(x, other, offs=offs)
    upstream = torch.from_numpy(np.array([[[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]]], 'float32'))
    gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
    actual = gradients[0].numpy(force=True).copy()
    first_result = actual if first_result is None else first_result
    if not np.array_equal(actual, first_result, equal_nan=True):
        print('expected, as before:', first_result)
        print('actual:', actual)
        raise SystemExit(1)
