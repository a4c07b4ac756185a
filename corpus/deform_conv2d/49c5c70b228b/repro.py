# deform_conv2d raises NotImplementedError
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

print('expected: [0.0]')
print('actual, when found: NotImplementedError: Rectangle convolution is not supported currently.', flush=True)
x = flow.tensor(np.array([[[[1.0, 1.0]]]], 'float32'), device='cpu')
offset = flow.tensor(np.array([[[[1.0]], [[1.0]], [[1.0]], [[1.0]]]], 'float32'), device='cpu')
weight = flow.tensor(np.array([[[[1.0, 1.0]]]], 'float32'), device='cpu')
result = F.deform_conv2d(x, offset, weight, None, (1, 1), (0, 0), (1, 1), None)
print('actual:', result.detach().numpy())
