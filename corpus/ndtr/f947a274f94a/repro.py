# ndtr gives a wrong result
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x):
    return (torch.special.ndtr(x),)

x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, -3.0], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
actual = result[0].numpy(force=True)
expected = np.array([0.8413447460685429, 0.8413447460685429, 0.8413447460685429, 0.8413447460685429, 0.8413447460685429, 0.8413447460685429, 0.8413447460685429, 0.8413447460685429, 0.8413447460685429, 0.8413447460685429, 0.0013498980316300933])
bound = np.array([2.02e-06, 2.02e-06, 2.02e-06, 2.02e-06, 2.02e-06, 2.02e-06, 2.02e-06, 2.02e-06, 2.02e-06, 2.02e-06, 4.83e-09])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
