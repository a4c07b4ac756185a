# mul+addcdiv_ gives a wrong result (a third call, addcdiv value, scalar mul other)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x0, x1, x2, x3, number):
    t0 = torch.mul(x0, number)
    x1 = x1.addcdiv_(x2, x3, value=number)
    return (x1, t0)

compiled = torch.compile(program, fullgraph=True)
for number in [-1.0, 0.25, 0.5]:
    x0 = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
    x1 = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
    x2 = torch.from_numpy(np.array(1.0, 'float32'))
    x3 = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
    result = compiled(x0, x1, x2, x3, number)
actual = result[0].numpy(force=True)
expected = np.array([1.5, 1.5])
bound = np.array([3.59e-07, 3.59e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
