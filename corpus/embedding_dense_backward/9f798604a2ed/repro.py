# embedding_dense_backward dies of an invalid memory access (invalid index, scale_grad_by_freq)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: an exception: an index is out of range')
print('actual, when found: the process ends with SIGSEGV', flush=True)
grad_output = torch.from_numpy(np.array([1.0], 'float32'))
indices = torch.from_numpy(np.array([1073741824], 'int64'))
try:
    result = torch.ops.aten.embedding_dense_backward(grad_output, indices, 1, -1, True)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
