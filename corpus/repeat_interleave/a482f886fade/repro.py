# repeat_interleave raises InductorError (an empty tensor)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, repeats):
    return (torch.repeat_interleave(x, repeats, None),)

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: InductorError: LoweringException: IndexError: index is out of bounds for dimension with size 0', flush=True)
x = torch.from_numpy(np.zeros((0,), 'float32'))
repeats = torch.from_numpy(np.zeros((0,), 'int64'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, repeats)
print('actual:', result[0].numpy(force=True))
