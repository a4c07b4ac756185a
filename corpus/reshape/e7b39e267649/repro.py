# reshape raises ValueError (a 0-d tensor, as Tensor.view)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) The Tensor can not be viewed, please call reshape. (at /paddle/paddle/phi/kernels/stride/view_kernel.cc:71)', flush=True)
x = paddle.to_tensor(np.array(1.0, 'float32'))
result = x.view([1])
print('actual:', result.numpy())
