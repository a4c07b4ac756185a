# scaled_mm raises InductorError (an empty tensor, float8)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, other, scale_a, scale_b):
    return (torch._scaled_mm(x, other, scale_a, scale_b, None, out_dtype=None),)

print('expected: an empty float8_e4m3fn tensor of shape (0, 2)')
print('actual, when found: InductorError: LoweringException: RuntimeError: mat_b must be col_major, got stride [2, 1]', flush=True)
x = torch.from_numpy(np.zeros((0, 2), 'float32')).to('cpu', torch.float8_e4m3fn)
other = torch.from_numpy(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32')).to('cpu', torch.float8_e4m3fn)
scale_a = torch.from_numpy(np.array(1.0, 'float32'))
scale_b = torch.from_numpy(np.array(1.0, 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, other, scale_a, scale_b)
print('actual:', result[0].float().numpy(force=True))
