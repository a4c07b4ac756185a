# zeros_like+add gives a wrong result by the sign of a zero, under the strict profile
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x0):
    t0 = torch.zeros_like(x0, dtype=None)
    t1 = torch.add(x0, t0)
    return (t1,)

x0 = torch.from_numpy(np.array([-0.0], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x0)
actual = result[0].numpy(force=True)
expected = np.array([0.0])
right = (actual == expected) & (np.signbit(actual) == np.signbit(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
