# amax gives a wrong result (8+ elements, narrow integers, negative values)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    return (torch.amax(x, (), False),)

x = torch.from_numpy(np.array([-1, -1, -1, -1, -1, -1, -1, -1], 'int8'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
actual = result[0].numpy(force=True)
expected = np.array(-1, 'int8')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if np.array_equal(actual, expected) else 1)
