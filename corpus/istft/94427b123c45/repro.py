# istft raises AssertionError (complex numbers)
# Found by fuzzops on torch/export 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    return (torch.istft(x, 5, None, None, None, True, False, None, None, False),)

print('expected: [0.0]')
print('actual, when found: AssertionError: Expected input.size(2) == n_fft, got 4 != 5', flush=True)
x = torch.from_numpy(np.array([[1 + 0j], [1 + 0j], [1 + 0j]], 'complex64'))
class Model(torch.nn.Module):
    def forward(self, x):
        return self.program(x)
model = Model()
model.program = program
exported = torch.export.export(model, (x,), strict=False)
compiled = exported.module()
result = compiled(x)
print('actual:', result[0].numpy(force=True))
