# multilabel_margin_loss gives a result that varies (an empty tensor, reduction=sum)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

first_result = None
for attempt in range(300):
    x = torch.from_numpy(np.zeros((0, 1), 'float32'))
    target = torch.from_numpy(np.zeros((0, 1), 'int64'))
    result = gradients = None
    for size in [1]:
        junk = torch.from_numpy(np.full(size, attempt + 0.3, 'float32'))
        [junk + junk for _ in range(4)][-1].numpy(force=True)
    result = F.multilabel_margin_loss(x, target, reduction='sum')
    actual = result.numpy(force=True).copy()
    first_result = actual if first_result is None else first_result
    if not np.array_equal(actual, first_result, equal_nan=True):
        print('expected, as before:', first_result)
        print('actual:', actual)
        raise SystemExit(1)
