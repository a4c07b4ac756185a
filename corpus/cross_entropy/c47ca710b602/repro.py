# cross_entropy accepts an invalid range (label_smoothing, probabilities)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
probabilities = paddle.to_tensor(np.array([[1.0]], 'float32'))
print('expected: an exception: label_smoothing lies between 0 and 1')
try:
    result = F.cross_entropy(x, probabilities, None, -100, 'none', axis=-1, label_smoothing=-1.0, soft_label=True).squeeze(-1)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
