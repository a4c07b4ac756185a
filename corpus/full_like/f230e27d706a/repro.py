# full_like raises ValueError (in-place, NaN, scalar fill_value)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [nan]')
print('actual, when found: ValueError: (InvalidArgument) fill value should not be NaN, but received NaN', flush=True)
x = paddle.to_tensor(np.array([1.0], 'float32'))
x.fill_(float('nan'))
print('actual:', x.numpy())
