# istft raises ValueError (complex numbers, hop_length)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [0.0]')
print('actual, when found: ValueError: (InvalidArgument) Broadcast dimension mismatch. Operands could not be broadcast together with the shape of X = [1, 1, 2] and the shape of Y = [3]. Received [2] in X is not equal to [3] in Y at i:2.', flush=True)
x = paddle.to_tensor(np.array([[1 + 0j], [1 + 0j]], 'complex64'))
result = paddle.signal.istft(x, 3, 1, None, None, True, False, True, None, False)
print('actual:', result.numpy())
