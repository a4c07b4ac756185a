# weight_int4pack_mm accepts an invalid shape (8+ elements, int32 indices)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch.from_numpy(np.full((1, 32), 1.0, 'float32'))
weight = torch.from_numpy(np.full((1, 32), 0, 'int32'))
scales_and_zeros = torch.from_numpy(np.array([[[1.0, 1.0]], [[1.0, 1.0]]], 'float32'))
print('expected: an exception: each group needs a scale and a zero')
try:
    result = torch._weight_int4pack_mm_for_cpu(x.contiguous(), torch._convert_weight_to_int4pack_for_cpu(F.pad(weight, (0, 0, 0, 15)), 1), 32, F.pad(scales_and_zeros, (0, 0, 0, 15)))[:, :1]
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
