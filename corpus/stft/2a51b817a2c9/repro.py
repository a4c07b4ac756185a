# stft gives a wrong result (a storage offset, center, return_complex)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow

x = flow.as_strided(flow.tensor(np.array([7.0, 1.0, 1.0, 1.0, 1.0], 'float32'), device='cpu'), (4,), (1,), 1)
result = flow.stft(x, 4, None, None, None, False, 'reflect', False, True, False)
actual = result.detach().numpy()
expected = np.array([[[4.0, 0.0]], [[0.0, 0.0]], [[0.0, 0.0]]])
bound = np.array([[[4.79e-06, 4.79e-06]], [[4.79e-06, 4.79e-06]], [[4.79e-06, 4.79e-06]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
