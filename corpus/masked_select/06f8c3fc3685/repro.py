# masked_select raises ValueError (out= the first input)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) The dim size of input and mask in OP(masked_selected) must be equal, but got input dim:(-1), mask dim: (1). Please check input value.', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
mask = paddle.to_tensor(np.array([True], 'bool'))
out = x
paddle.masked_select(x, mask, out=out)
print('actual:', x.numpy())
