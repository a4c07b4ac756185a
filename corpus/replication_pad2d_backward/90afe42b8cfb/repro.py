# replication_pad2d_backward raises AssertionError (8+ elements, a channels-last tensor)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(grad_output, x):
    return (torch.ops.aten.replication_pad2d_backward(grad_output, x, (1, 0, 1, 2)),)

print('expected: a float32 tensor of shape (1, 3, 4, 1)')
print('actual, when found: AssertionError: expected size 3==3, stride 1==4 at dim=1; expected size 4==4, stride 3==1 at dim=2', flush=True)
grad_output = torch.from_numpy(np.full((1, 3, 7, 2), 1.0, 'float32'))
x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], 'float32')).as_strided((1, 3, 4, 1), (12, 1, 3, 3), 0)
compiled = torch.compile(program, fullgraph=True)
result = compiled(grad_output, x)
print('actual:', result[0].numpy(force=True))
