# max_pool2d gives a wrong result with channels last (NaN)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[[[np.nan]]]], 'float32'), device='cpu')
result = F.max_pool2d(x.permute(0, 2, 3, 1), (1, 1), None, (0, 0), (1, 1), ceil_mode=False, data_format='channels_last').permute(0, 3, 1, 2)
actual = result.detach().numpy()
expected = np.array([[[[np.nan]]]])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
