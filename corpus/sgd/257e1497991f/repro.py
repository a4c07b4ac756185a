# sgd gives a wrong result (a strided view, grad_scale, momentum, momentum_buffer)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
from torch.optim import sgd

def optimiser_step(function, x, grad, *state, **options):
    lists = [[tensor] if tensor is not None or function is sgd.sgd else [] for tensor in state]
    step = options.pop('step', 0)
    counts = [[torch.tensor(step - 1.0, device=x.device if options.get('fused') else 'cpu')]] if step else []
    function([x], [grad], *lists, *counts, **options)
    return (x, *(tensor for listed in lists for tensor in listed if tensor is not None))

x = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
grad = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
momentum_buffer = torch.from_numpy(np.array([1.0, 7.0, 1.0], 'float32')).as_strided((2,), (2,), 0)
result = optimiser_step(sgd.sgd, x, grad.clone(), momentum_buffer, lr=1.0, momentum=1.0, dampening=0.0, nesterov=False, weight_decay=0.0, maximize=False, fused=True, found_inf=torch.tensor(0.0, device='cpu'), grad_scale=torch.tensor(0.5, device='cpu'))
actual = result[0].numpy(force=True)
expected = np.array([-2.0, -2.0])
bound = np.array([2.04e-06, 2.04e-06])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
