# histogramdd gives a wrong result (bfloat16, range, weight)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

x = torch.from_numpy(np.array([[0.5], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [1.0], [0.5], [1.0], [1.0], [0.5], [0.5], [0.5], [0.5], [0.5], [1.0], [0.5], [1.0], [1.0], [1.0], [0.5], [1.0], [0.5], [0.5], [1.0], [0.5], [1.0], [0.5], [0.5], [1.0], [1.0], [0.5]], 'float32')).to('cpu', torch.bfloat16)
weight = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.013000488, 0.013000488, 0.010009766, 1.0, 0.013000488, 1.0, 1.0, 1.0, 0.013000488, 1.0, 0.013000488, 0.013000488, 1.0, 0.010009766, 1.0, 0.013000488, 0.013000488, 1.0, 1.0, 0.010009766], 'float32')).to('cpu', torch.bfloat16)
result = (lambda hist, edges: (hist, *edges))(*torch.histogramdd(x, (1,), range=(-0.7, 0.9), weight=weight, density=False))
actual = result[0].float().numpy(force=True)
expected = np.array([4.134033203125])
bound = np.array([0.0649])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
