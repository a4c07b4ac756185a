# ctc_loss accepts an invalid count
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[[1.0]]], 'float32'))
targets = paddle.to_tensor(np.array([[0]], 'int64'))
input_lengths = paddle.to_tensor(np.array([2], 'int64'))
target_lengths = paddle.to_tensor(np.array([1], 'int64'))
print('expected: an exception: an input length is out of range')
try:
    result = F.ctc_loss(x, targets.astype('int32'), input_lengths.astype('int64'), target_lengths.astype('int64'), 0, 'none', zero_infinity=False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
