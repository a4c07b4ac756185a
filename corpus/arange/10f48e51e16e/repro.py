# arange gives a result that varies (large values, negative values, scalar end, scalar start)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

first = None
for attempt in range(300):
    result = gradients = None
    for size in [10]:
        junk = flow.tensor(np.full(size, attempt + 0.3, 'float32'), device='cpu')
        [junk + junk for _ in range(4)][-1].detach().numpy()
    result = flow.arange(-9223372036854775808, -9223372036854775803, 1, dtype=None, device='cpu')
    actual = result.detach().numpy().copy()
    first = actual if first is None else first
    if not np.array_equal(actual, first, equal_nan=True):
        print('expected, as before:', first)
        print('actual:', actual)
        raise SystemExit(1)
