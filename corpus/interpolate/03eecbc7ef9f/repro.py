# interpolate raises ValueError (mode=area, scale_factor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: [1.0, 1.0, 1.0]')
print('actual, when found: ValueError: output size can not be None in AREA mode', flush=True)
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
result = F.interpolate(x, None, 3.0, 'area', False, align_mode=0, recompute_scale_factor=None, antialias=False)
print('actual:', result.numpy())
