# polar raises AssertionError (a transposed view, an expanded view)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, angle):
    return (torch.polar(x, angle),)

print('expected: [[(0.5403023+0.84147096j), (0.5403023+0.84147096j)], [(0.5403023+0.84147096j), (0.5403023+0.84147096j)]]')
print('actual, when found: AssertionError: expected size 2==2, stride 1==2 at dim=0; expected size 2==2, stride 2==1 at dim=1', flush=True)
x = torch.from_numpy(np.array([1.0, 1.0], 'float32')).as_strided((2, 2), (0, 1), 0)
angle = torch.from_numpy(np.array([1.0, 1.0, 7.0, 7.0, 1.0, 1.0], 'float32')).as_strided((2, 2), (1, 4), 0)
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, angle)
print('actual:', result[0].numpy(force=True))
