# quantize_per_channel raises RuntimeError (vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [1]')
print("actual, when found: RuntimeError: Only per-tensor quantization is supported in 'cat'!", flush=True)
def program(x, scales):
    result = torch.quantize_per_channel(x, scales, torch.zeros_like(scales, dtype=torch.int64), 0, torch.qint8).int_repr()
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, scales):
    def sample(x, scales):
        return program(x, scales)
    return torch.func.vmap(sample, (0, 0))(x, scales)

x = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
scales = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
result = transformed(x, scales)
print('actual:', result)
