# add+add gives a wrong result (a third call, add alpha, scalar add other)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x0, x1, x2, number):
    t0 = torch.add(x0, number)
    t1 = torch.add(x1, x2, alpha=number)
    return (t1, t0)

x0 = torch.from_numpy(np.array([1.0], 'float32'))
x1 = torch.from_numpy(np.array([1.0], 'float32'))
x2 = torch.from_numpy(np.array([1.0], 'float32'))
compiled = torch.compile(program, fullgraph=True)
for number in [2.0, 3.0, 4.0]:
    result = compiled(x0, x1, x2, number)
actual = result[0].numpy(force=True)
expected = np.array([5.0])
bound = np.array([1.08e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
