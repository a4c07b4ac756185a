# maxout raises ValueError
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) Attr(groups) of Op(maxout) should be larger than 1. But received 1.', flush=True)
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
result = F.maxout(x, 1, 1)
print('actual:', result.numpy())
