# max_pool2d hangs (dilation, invalid count)
# Found by fuzzops on oneflow 0.9.0. Exits with 0 once the bug is gone.
import faulthandler
import numpy as np
import oneflow as flow
import oneflow.nn.functional as F

faulthandler.dump_traceback_later(10, exit=True)
print('expected: an exception: a kernel, stride or dilation is not positive')
print('actual, when found: no answer', flush=True)
x = flow.tensor(np.array([[[[1.0]]]], 'float32'), device='cpu')
try:
    result = F.max_pool2d(x, (1, 1), None, (0, 0), (0, 0), False, False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
