# ctc_loss dies of an invalid memory access (invalid count)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: an input length is out of range')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
targets = paddle.to_tensor(np.array([[7]], 'int64'))
input_lengths = paddle.to_tensor(np.array([2], 'int64'))
target_lengths = paddle.to_tensor(np.array([1], 'int64'))
try:
    result = F.ctc_loss(x, targets.astype('int32'), input_lengths.astype('int64'), target_lengths.astype('int64'), 0, 'none', zero_infinity=False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
