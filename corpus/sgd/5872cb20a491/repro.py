# sgd accepts an invalid shape (found_inf)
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

x = torch.from_numpy(np.array([1.0, 1.0, 1.0], 'float32'))
grad = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
print('expected: an exception: the shapes do not broadcast')
try:
    result = optimiser_step(sgd.sgd, x, grad.clone(), None, lr=1.0, momentum=0.0, dampening=0.0, nesterov=False, weight_decay=0.0, maximize=False, fused=True, found_inf=torch.tensor(1.0, device='cpu'), grad_scale=None)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
