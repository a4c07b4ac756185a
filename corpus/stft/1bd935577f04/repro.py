# stft gives a result that varies (hop_length, onesided, return_complex)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

first_result = None
for attempt in range(300):
    x = flow.tensor(np.array([1.0, 1.0], 'float32'), device='cpu')
    result = gradients = None
    for size in [12]:
        junk = flow.tensor(np.full(size, attempt + 0.3, 'float32'), device='cpu')
        [junk + junk for _ in range(4)][-1].detach().numpy()
    result = flow.stft(x, 3, 1, None, None, True, 'reflect', False, False, False)
    actual = result.detach().numpy().copy()
    first_result = actual if first_result is None else first_result
    if not np.array_equal(actual, first_result, equal_nan=True):
        print('expected, as before:', first_result)
        print('actual:', actual)
        raise SystemExit(1)
