# multilabel_margin_loss accepts an invalid shape
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
target = paddle.to_tensor(np.array([[0, 0]], 'int64'))
print('expected: an exception: the target must have the shape of x')
try:
    result = F.multi_label_margin_loss(x, target, 'none')
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
