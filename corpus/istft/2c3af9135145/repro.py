# istft raises ValueError (complex numbers, hop_length)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: [1.0]')
print('actual, when found: ValueError: (InvalidArgument) Attribute(hop_length) of OverlapAddOp should be less or equal than frame_length, but got hop_length(1) > frame_length(0).', flush=True)
x = paddle.to_tensor(np.array([[1 + 0j]], 'complex64'))
result = paddle.signal.istft(x, 1, 1, None, None, True, False, False, None, False)
print('actual:', result.numpy())
