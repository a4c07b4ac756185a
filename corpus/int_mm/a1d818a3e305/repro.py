# int_mm gives a result that varies (a strided view, narrow integers)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

first_result = None
for attempt in range(300):
    x = torch.from_numpy(np.array([[1]], 'int8'))
    other = torch.from_numpy(np.array([1], 'int8')).as_strided((1, 1), (1, 0), 0)
    result = gradients = None
    for size in [1]:
        junk = torch.from_numpy(np.full(size, attempt + 0.3, 'float32'))
        [junk + junk for _ in range(4)][-1].numpy(force=True)
    result = torch._int_mm(x, other)
    actual = result.numpy(force=True).copy()
    first_result = actual if first_result is None else first_result
    if not np.array_equal(actual, first_result, equal_nan=True):
        print('expected, as before:', first_result)
        print('actual:', actual)
        raise SystemExit(1)
