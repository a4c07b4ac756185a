# logsumexp raises IndexError (an empty tensor, decompositions=core, dynamic shapes)
# Found by fuzzops on torch/export 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
from torch.export import Dim

def program(x):
    return (torch.logsumexp(x, (0,), False),)

print('expected: -inf')
print('actual, when found: IndexError: amax(): Expected reduction dim 0 to have non-zero size.', flush=True)
x = torch.from_numpy(np.zeros((0,), 'float32'))
first_x = torch.from_numpy(np.array([0.0, 0.0], 'float32'))
class Model(torch.nn.Module):
    def forward(self, x):
        return self.program(x)
model = Model()
model.program = program
exported = torch.export.export(model, (first_x,), strict=False, dynamic_shapes=[{0: Dim.AUTO}])
exported = exported.run_decompositions()
compiled = exported.module()
compiled(first_x)
result = compiled(x)
print('actual:', result[0].numpy(force=True))
