# interpolate raises NotSupportedTensorArgumentError (mode=area, size, with the size as a tensor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: [1.0]')
print("actual, when found: NotSupportedTensorArgumentError: `pool_size` required numerical type with `<class 'int'>`, but received Tensor.", flush=True)
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
result = F.interpolate(x, paddle.to_tensor((1,), 'int32'), None, 'area', False, align_mode=0, recompute_scale_factor=None, antialias=False)
print('actual:', result.numpy())
