# fractional_max_pool2d raises RuntimeError (an empty tensor, reloaded=True, weights)
# Found by fuzzops on torch/export 2.13.0+cpu. Exits with 0 once the bug is gone.
import io
import numpy as np
import torch
import torch.nn.functional as F

def program(x, samples):
    return (F.fractional_max_pool2d(x, (1, 1), (1, 1), return_indices=False, _random_samples=samples),)

print('expected: an empty float32 tensor of shape (0, 1, 1, 1)')
print('actual, when found: RuntimeError: numel: integer multiplication overflow', flush=True)
x = torch.from_numpy(np.zeros((0, 1, 1, 1), 'float32'))
samples = torch.from_numpy(np.zeros((0, 1, 2), 'float32'))
class Model(torch.nn.Module):
    def forward(self, x):
        return self.program(x, self.samples)
model = Model()
model.program = program
model.samples = torch.nn.Parameter(samples, requires_grad=False)
exported = torch.export.export(model, (x,), strict=False)
torch.export.save(exported, archive := io.BytesIO())
exported = torch.export.load(io.BytesIO(archive.getvalue()))
compiled = exported.module()
result = compiled(x)
print('actual:', result[0].numpy(force=True))
