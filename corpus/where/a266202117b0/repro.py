# where gives a result that varies (rank 7+, scalar x)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

first = None
for attempt in range(300):
    condition = flow.tensor(np.array([[[[[[[[True, True]]]]]]]], 'bool'), device='cpu')
    other = flow.tensor(np.array([[[[[[[[1.0, 1.0]]]]]]]], 'float32'), device='cpu')
    result = gradients = None
    for size in [2]:
        junk = flow.tensor(np.full(size, attempt + 0.3, 'float32'), device='cpu')
        [junk + junk for _ in range(4)][-1].detach().numpy()
    result = flow.where(condition, flow.tensor(1, dtype=other.dtype, device='cpu'), other)
    actual = result.detach().numpy().copy()
    first = actual if first is None else first
    if not np.array_equal(actual, first, equal_nan=True):
        print('expected, as before:', first)
        print('actual:', actual)
        raise SystemExit(1)
