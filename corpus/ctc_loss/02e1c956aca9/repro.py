# ctc_loss dies with SIGFPE
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: [-0.0]')
print('actual, when found: the process ends with SIGFPE', flush=True)
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
targets = paddle.to_tensor(np.array([[0]], 'int64'))
input_lengths = paddle.to_tensor(np.array([0], 'int64'))
target_lengths = paddle.to_tensor(np.array([0], 'int64'))
result = F.ctc_loss(x, targets.astype('int32'), input_lengths.astype('int64'), target_lengths.astype('int64'), 0, 'none', zero_infinity=False)
print('actual:', result.numpy())
