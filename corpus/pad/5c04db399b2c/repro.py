# pad raises NotImplementedError (rank 7+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: NotImplementedError: (Unimplemented) PadOp only support tensors with no more than 6 dimensions currently. (at /paddle/paddle/phi/kernels/funcs/padding.h:99)', flush=True)
x = paddle.to_tensor(np.array([[[[[[[1.0]]]]]]], 'float32'))
result = F.pad(x, [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], 'constant', 0, pad_from_left_axis=False)
print('actual:', result.numpy())
