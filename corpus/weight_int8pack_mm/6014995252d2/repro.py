# weight_int8pack_mm dies of an invalid memory access (bfloat16, narrow integers)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import signal
import numpy as np
import torch

signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap.
print('expected: [[1.0], [1.0]]')
print('actual, when found: the process ends with SIGSEGV', flush=True)
x = torch.from_numpy(np.array([[1.0], [1.0]], 'float32')).to('cpu', torch.bfloat16)
weight = torch.from_numpy(np.array([[1]], 'int8'))
scales = torch.from_numpy(np.array([1.0], 'float32')).to('cpu', torch.bfloat16)
result = torch._weight_int8pack_mm(x if x.stride(-1) == 1 else x.clone(memory_format=torch.contiguous_format), weight.contiguous(), scales)
print('actual:', result.float().numpy(force=True))
