# quantize_per_channel raises RuntimeError (a channels-last tensor, axis)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [1, 1, 1, 1]')
print('actual, when found: RuntimeError: If tensor is channels_last contig then per channel quantization is supported only for axis = 0 or 1.', flush=True)
x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0], 'float32')).as_strided((1, 2, 2, 1), (4, 1, 2, 2), 0)
scales = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
result = torch.quantize_per_channel(x, scales, torch.zeros_like(scales, dtype=torch.int64), 2, torch.qint8).int_repr()
print('actual:', result.numpy(force=True))
