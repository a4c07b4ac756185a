# box_coder dies with SIGABRT (float64, invalid call)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import numpy as np
import paddle

paddle.set_device('cpu')
print('expected: an exception: the operands must have one dtype')
print('actual, when found: the process ends with SIGABRT: what():  (InvalidArgument) The type of data we are trying to retrieve (float32) does not match the type of data (float64) currently contained in the container.', flush=True)
x = paddle.to_tensor(np.array([[1.0, 1.0, 1.0, 1.0]], 'float64'))
target = paddle.to_tensor(np.array([[1.0, 1.0, 1.0, 1.0]], 'float32'))
try:
    result = paddle.vision.ops.box_coder(x, (1.0, 1.0, 1.0, 1.0), target, 'encode_center_size', True, 0)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
