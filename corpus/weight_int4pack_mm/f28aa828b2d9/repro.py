# weight_int4pack_mm raises InductorError (8+ elements, int32 indices)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x, weight, scales_and_zeros):
    return (torch._weight_int4pack_mm_for_cpu(x.contiguous(), torch._convert_weight_to_int4pack_for_cpu(F.pad(weight, (0, 0, 0, 14)), 1), 32, F.pad(scales_and_zeros, (0, 0, 0, 14)))[:, :2],)

print('expected: [[-224.0, -224.0]]')
print("actual, when found: InductorError: LoweringException: AssertionError: <class 'torch._inductor.ir.Pointwise'>", flush=True)
x = torch.from_numpy(np.full((1, 32), 1.0, 'float32'))
weight = torch.from_numpy(np.full((2, 32), 0, 'int32'))
scales_and_zeros = torch.from_numpy(np.array([[[1.0, 1.0], [1.0, 1.0]]], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, weight, scales_and_zeros)
print('actual:', result[0].numpy(force=True))
