# binary_cross_entropy accepts an invalid range (decompositions=core)
# Found by fuzzops on torch/export 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x, target):
    result = F.binary_cross_entropy(x, target, None, reduction='none')
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

x = torch.from_numpy(np.array([1.0], 'float32'))
target = torch.from_numpy(np.array([2.0], 'float32'))
print('expected: an exception: a probability lies between 0 and 1')
try:
    class Model(torch.nn.Module):
        def forward(self, x, target):
            return self.program(x, target)
    model = Model()
    model.program = program
    exported = torch.export.export(model, (x, target), strict=False)
    exported = exported.run_decompositions()
    compiled = exported.module()
    result = compiled(x, target)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
