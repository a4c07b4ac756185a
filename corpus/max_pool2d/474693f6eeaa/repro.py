# max_pool2d gives a result of the wrong shape with channels last (ceil_mode, stride)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

x = flow.tensor(np.array([[[[1.0, 1.0]]]], 'float32'), device='cpu')
result = F.max_pool2d(x.permute(0, 2, 3, 1), (1, 1), (1, 2), (0, 0), (1, 1), ceil_mode=True, data_format='channels_last').permute(0, 3, 1, 2)
actual = (str(result.dtype).removeprefix('oneflow.'), tuple(result.shape))
expected = ('float32', (1, 1, 1, 1))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
