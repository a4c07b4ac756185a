# roi_align dies of an invalid memory access (int32 indices, invalid shape)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: the counts must add up to the boxes')
print('actual, when found: the process ends with SIGABRT', flush=True)
x = paddle.to_tensor(np.array([[[[1.0]]]], 'float32'))
boxes = paddle.to_tensor(np.array([[0.0, 0.0, 0.0, 0.0]], 'float32'))
boxes_num = paddle.to_tensor(np.array([10000], 'int32'))
try:
    result = paddle.vision.ops.roi_align(x, boxes, boxes_num, (1, 1), 1.0, -1, True)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
