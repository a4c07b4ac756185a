# native_batch_norm_backward dies of an invalid memory access (invalid call)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: grad_out has the wrong shape or dtype')
print('actual, when found: the process ends with SIGSEGV', flush=True)
grad_out = torch.from_numpy(np.array([1.0], 'float32'))
x = torch.from_numpy(np.array([[1.0]], 'float32'))
try:
    result = [gradient for gradient, wanted in zip(torch.ops.aten.native_batch_norm_backward(grad_out, x, None, None, None, None, None, False, 1e-05, (True, True, True)), (True, True, True), strict=True) if wanted]
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
