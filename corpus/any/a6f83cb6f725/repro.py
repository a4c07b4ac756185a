# any gives a result of the wrong dtype (narrow integers, unsigned integers)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    return (torch.any(x, None, False),)

x = torch.from_numpy(np.array([1], 'uint8'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
actual = (str(result[0].dtype).removeprefix('torch.'), tuple(result[0].shape))
expected = ('uint8', ())
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
