# send_ue_recv dies of an invalid memory access (invalid index)
# Found by fuzzops on paddle 3.3.1. Exits with 0 once the bug is gone.
import signal
import numpy as np
import paddle

paddle.set_device('cpu')
signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: an index is out of range')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = paddle.to_tensor(np.array([[1.0]], 'float32'))
edges = paddle.to_tensor(np.array([[1.0, 1.0]], 'float32'))
src_index = paddle.to_tensor(np.array([0], 'int64'))
dst_index = paddle.to_tensor(np.array([4], 'int64'))
try:
    result = paddle.geometric.send_ue_recv(x, edges, src_index, dst_index, 'add', 'sum', None)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
