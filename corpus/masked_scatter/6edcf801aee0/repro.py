# masked_scatter raises IndexError (an empty tensor, in-place)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: IndexError: (OutOfRange) The starting index -1 of slice is out of bounds in tensor 0-th axis, it should be in the range of [0, 0). (at /paddle/paddle/fluid/pybind/slice_utils.h:405)', flush=True)
x = paddle.to_tensor(np.zeros((0,), 'float32'))
mask = paddle.to_tensor(np.zeros((0,), 'bool'))
source = paddle.to_tensor(np.array([1.0], 'float32'))
x.masked_scatter_(mask, source)
print('actual:', x.numpy())
