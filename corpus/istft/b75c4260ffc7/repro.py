# istft raises ValueError (complex numbers, hop_length, return_complex)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [(1+0j)]')
print('actual, when found: ValueError: (InvalidArgument) Cannot perform reduction along an axis (0) that has a size of 0.', flush=True)
x = paddle.to_tensor(np.array([[1 + 0j]], 'complex64'))
result = paddle.signal.istft(x, 1, 1, None, None, True, False, False, None, True)
print('actual:', result.numpy())
