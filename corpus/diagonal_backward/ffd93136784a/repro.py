# diagonal_backward raises InductorError (an empty tensor, huge offset, negative offset)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(grad_output):
    return (torch.ops.aten.diagonal_backward(grad_output, (0, 2, 1), -9223372036854775807, 0, 1),)

print('expected: an empty float32 tensor of shape (0, 2, 1)')
print('actual, when found: InductorError: ValueError: Overflow when unpacking long long', flush=True)
grad_output = torch.from_numpy(np.zeros((1, 0), 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(grad_output)
print('actual:', result[0].numpy(force=True))
