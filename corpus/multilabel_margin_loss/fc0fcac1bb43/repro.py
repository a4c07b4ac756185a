# multilabel_margin_loss gives a wrong result (negative indices)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def program(x, target):
    return (F.multilabel_margin_loss(x, target, reduction='none'),)

x = torch.from_numpy(np.array([[1.0]], 'float32'))
target = torch.from_numpy(np.array([[-1]], 'int64'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, target)
actual = result[0].numpy(force=True)
expected = np.array([0.0])
bound = np.array([4.73e-38])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
