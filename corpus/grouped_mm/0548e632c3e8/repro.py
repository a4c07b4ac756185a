# grouped_mm raises RuntimeError (256+ elements, int32 indices, offs)
# Found by fuzzops on torch/export 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x, other, offs):
    return (F.grouped_mm(x, other, offs=offs),)

print('expected: a float32 tensor of shape (1, 64)')
print('actual, when found: RuntimeError: Expected inputs of BF16 type but got mat_a.dtype=torch.float32 and mat_b.dtype=torch.float32.', flush=True)
x = torch.from_numpy(np.array([[[1.0, 1.0, 1.0, 1.0]]], 'float32'))
other = torch.from_numpy(np.full((4, 64), 1.0, 'float32'))
offs = torch.from_numpy(np.array([64], 'int32'))
class Model(torch.nn.Module):
    def forward(self, x, other, offs):
        return self.program(x, other, offs)
model = Model()
model.program = program
exported = torch.export.export(model, (x, other, offs), strict=False)
compiled = exported.module()
result = compiled(x, other, offs)
print('actual:', result[0].numpy(force=True))
