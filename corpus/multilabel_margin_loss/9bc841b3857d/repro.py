# multilabel_margin_loss raises ValueError (negative indices)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: [0.0]')
print('actual, when found: ValueError: (InvalidArgument) The pointer p_index is nullptr, please check whether the index tensor is valid and its data is correctly initialized.', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
target = paddle.to_tensor(np.array([[-1]], 'int64'))
result = F.multi_label_margin_loss(x, target, 'none')
print('actual:', result.numpy())
