# zeros_like writes outside its view in place (a strided view)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

storage = flow.tensor(np.array([1.0, 7.0, 1.0], 'float32'), device='cpu')
x = flow.as_strided(storage, (2,), (2,), 0)
x.zero_()
actual = storage.detach().numpy()[[1]]
expected = np.array([7.0])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
