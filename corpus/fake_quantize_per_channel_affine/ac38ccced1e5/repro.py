# fake_quantize_per_channel_affine raises RuntimeError (an empty tensor, int32 indices, zero quant_min)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: an empty float32 tensor of shape (0,)')
print("actual, when found: RuntimeError: min(): Expected reduction dim to be specified for input.numel() == 0. Specify the reduction dim with the 'dim' argument.", flush=True)
x = torch.from_numpy(np.zeros((0,), 'float32'))
scale = torch.from_numpy(np.zeros((0,), 'float32'))
zero_point = torch.from_numpy(np.zeros((0,), 'int32'))
result = torch.fake_quantize_per_channel_affine(x, scale, zero_point, 0, 0, 1)
print('actual:', result.numpy(force=True))
