# adaptive_avg_pool2d_backward dies of an invalid memory access (8+ elements, invalid shape)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: the upstream gradient has the wrong size')
print('actual, when found: the process ends with SIGABRT', flush=True)
grad_output = torch.from_numpy(np.array([[[1.0]], [[1.0]], [[1.0]]], 'float32'))
x = torch.from_numpy(np.full((2, 3, 27), 1.0, 'float32'))
try:
    result = torch.ops.aten._adaptive_avg_pool2d_backward(grad_output, x)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
