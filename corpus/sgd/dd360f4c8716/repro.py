# sgd gives a wrong result (a 0-d tensor, float64)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
from torch.optim import sgd

def optimiser_step(function, x, grad, *state, **options):
    lists = [[tensor] if tensor is not None or function is sgd.sgd else [] for tensor in state]
    step = options.pop('step', 0)
    counts = [[torch.tensor(step - 1.0, device=x.device if options.get('fused') else 'cpu')]] if step else []
    function([x], [grad], *lists, *counts, **options)
    return (x, *(tensor for listed in lists for tensor in listed if tensor is not None))

def program(x, grad):
    result = optimiser_step(sgd.sgd, x, grad, None, lr=1.0, momentum=0.0, dampening=0.0, nesterov=False, weight_decay=0.0, maximize=False, foreach=False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

x = torch.from_numpy(np.array(1.0, 'float64'))
grad = torch.from_numpy(np.array(1.0, 'float64'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, grad)
actual = result[0].numpy(force=True)
expected = np.array(0.0)
bound = np.array(2.23e-16)
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
