# mvlgamma raises ValueError (rank 7+)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [0.0]')
print('actual, when found: ValueError: (InvalidArgument) Invalid dimensions, the rank of Input(X) should be in the range of [1, 8] (Eigen limit)', flush=True)
x = paddle.to_tensor(np.array([[[[[[[[[1.0]]]]]]]]], 'float32'))
result = paddle.multigammaln(x, 1)
print('actual:', result.numpy())
