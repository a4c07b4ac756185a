# weight_int8pack_mm raises RuntimeError (a transposed view, narrow integers)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, weight, scales):
    return (torch._weight_int8pack_mm(x if x.stride(-1) == 1 else x.clone(memory_format=torch.contiguous_format), weight.contiguous(), scales),)

print('expected: [[2.0, 2.0], [2.0, 2.0]]')
print('actual, when found: RuntimeError: _weight_int8pack_mm_cpu : A must be contiguous on the last dimension.', flush=True)
x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0], 'float32')).as_strided((2, 2), (1, 2), 0)
weight = torch.from_numpy(np.array([[1, 1], [1, 1]], 'int8'))
scales = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, weight, scales)
print('actual:', result[0].numpy(force=True))
