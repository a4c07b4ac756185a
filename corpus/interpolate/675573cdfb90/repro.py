# interpolate gives a result of the wrong shape with channels last (mode=area, size)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
result = F.interpolate(x.moveaxis(1, -1), (2,), None, 'area', False, align_mode=0, recompute_scale_factor=None, antialias=False, data_format='NWC').moveaxis(-1, 1)
actual = (str(result.dtype).removeprefix('paddle.'), tuple(result.shape))
expected = ('float32', (1, 1, 2))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
