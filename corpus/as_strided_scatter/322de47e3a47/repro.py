# as_strided_scatter raises RuntimeError (vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [1.0]')
print('actual, when found: RuntimeError: Error: aten::as_strided_scatter requires special handling, and does not yet have a batching rule. Feel free to file a github issue!', flush=True)
def program(x, src):
    result = torch.as_strided_scatter(x.clone(memory_format=torch.contiguous_format), src, (1,), (0,), 0)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, src):
    def sample(x, src):
        return program(x, src)
    return torch.func.vmap(sample, (0, 0))(x, src)

x = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
src = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
result = transformed(x, src)
print('actual:', result)
