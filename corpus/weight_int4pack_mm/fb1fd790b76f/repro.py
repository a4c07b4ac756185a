# weight_int4pack_mm gives a wrong result under vmap (256+ elements, a later batch axis, int32 indices)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, weight, scales_and_zeros):
    result = torch._weight_int4pack_mm_for_cpu(x.contiguous(), torch._convert_weight_to_int4pack_for_cpu(weight, 1), 32, scales_and_zeros)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, weight, scales_and_zeros):
    def sample(x, weight, scales_and_zeros):
        return program(x, weight, scales_and_zeros)
    return torch.func.vmap(sample, (2, 0, 2))(x, weight, scales_and_zeros)

x = torch.from_numpy(np.array([[[1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5], [1.0, 0.5]]], 'float32'))
weight = torch.from_numpy(np.full((2, 16, 32), 0, 'int32'))
scales_and_zeros = torch.from_numpy(np.array([[[[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]], [[1.0, 1.0], [0.5, 0.5]]]], 'float32'))
result = transformed(x, weight, scales_and_zeros)
actual = result[0].numpy(force=True)
actual = actual.reshape(-1)[[1, 3, 5, 7, 9, 11, 13, 15]]
expected = np.array([-224.0, -224.0, -224.0, -224.0, -224.0, -224.0, -224.0, -224.0])
bound = np.array([0.00061, 0.00061, 0.00061, 0.00061, 0.00061, 0.00061, 0.00061, 0.00061])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
