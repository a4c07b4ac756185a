# linear gives a result that varies (an empty tensor)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

first = None
for attempt in range(300):
    x = flow.tensor(np.zeros((1, 0), 'float32'), device='cpu')
    weight = flow.tensor(np.zeros((1, 0), 'float32'), device='cpu')
    result = gradients = None
    for size in [1]:
        junk = flow.tensor(np.full(size, attempt + 0.3, 'float32'), device='cpu')
        [junk + junk for _ in range(4)][-1].detach().numpy()
    result = F.linear(x, weight, None)
    actual = result.detach().numpy().copy()
    first = actual if first is None else first
    if not np.array_equal(actual, first, equal_nan=True):
        print('expected, as before:', first)
        print('actual:', actual)
        raise SystemExit(1)
