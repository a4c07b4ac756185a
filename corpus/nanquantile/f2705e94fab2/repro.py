# nanquantile accepts an invalid index (decompositions=core)
# Found by fuzzops on torch/export 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    result = torch.nanquantile(x, x.new_tensor((-0.5,)), None, False, interpolation='linear')
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

x = torch.from_numpy(np.array([1.0], 'float32'))
print('expected: an exception: q must be between 0 and 1')
try:
    class Model(torch.nn.Module):
        def forward(self, x):
            return self.program(x)
    model = Model()
    model.program = program
    exported = torch.export.export(model, (x,), strict=False)
    exported = exported.run_decompositions()
    compiled = exported.module()
    result = compiled(x)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
