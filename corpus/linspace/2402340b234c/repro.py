# linspace gives a result that varies (dtype: integers, dtype: narrow integers, dtype: unsigned integers, scalar end, scalar start)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

first = None
for attempt in range(300):
    result = gradients = None
    for size in [1]:
        junk = flow.tensor(np.full(size, attempt + 0.3, 'float32'), device='cpu')
        [junk + junk for _ in range(4)][-1].detach().numpy()
    result = flow.linspace(2, 1, 2, dtype=flow.uint8, device='cpu')
    actual = result.detach().numpy().copy()
    first = actual if first is None else first
    if not np.array_equal(actual, first, equal_nan=True):
        print('expected, as before:', first)
        print('actual:', actual)
        raise SystemExit(1)
