# gumbel_softmax raises ValueError (hard, rank 7+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle
import paddle.nn.functional as F

paddle.set_device('cpu')
print('expected: a result')
print("actual, when found: ValueError: (InvalidArgument) gumbel_softmax operator doesn't supports tensors whose ranks are greater than 6 in CPU mode.", flush=True)
x = paddle.to_tensor(np.array([[[[[[[1.0]]]]]]], 'float32'))
result = F.gumbel_softmax(x, 1.0, True, -1)
print('actual:', result.numpy())
