# pixel_shuffle hangs (invalid count, negative factor)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import faulthandler
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
faulthandler.dump_traceback_later(10, exit=True)
print('expected: an exception: the factor must be positive')
print('actual, when found: no answer', flush=True)
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
try:
    result = F.pixel_shuffle(x, -1)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
