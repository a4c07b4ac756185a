# polygamma hangs (float64, large values, negative values)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import faulthandler
import numpy as np
import paddle

paddle.set_device('cpu')
faulthandler.dump_traceback_later(10, exit=True)
print('expected: [67.39387440291294]')
print('actual, when found: no answer', flush=True)
x = paddle.to_tensor(np.array([-582329133105447.9], 'float64'))
result = paddle.polygamma(x, 1)
print('actual:', result.numpy())
