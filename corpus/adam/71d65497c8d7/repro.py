# adam accepts an invalid shape (found_inf)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
from torch.optim import adam, sgd

def optimiser_step(function, x, grad, *state, **options):
    lists = [[tensor] if tensor is not None or function is sgd.sgd else [] for tensor in state]
    step = options.pop('step', 0)
    counts = [[torch.tensor(step - 1.0, device=x.device if options.get('fused') else 'cpu')]] if step else []
    function([x], [grad], *lists, *counts, **options)
    return (x, *(tensor for listed in lists for tensor in listed if tensor is not None))

x = torch.from_numpy(np.array([1.0], 'float32'))
grad = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
exp_avg = torch.from_numpy(np.array([1.0], 'float32'))
exp_avg_sq = torch.from_numpy(np.array([1.0, 1.0, 1.0], 'float32'))
print('expected: an exception: the shapes do not broadcast')
try:
    result = optimiser_step(adam.adam, x, grad.clone(), exp_avg, exp_avg_sq, None, lr=1.0, step=1, beta1=0.9, beta2=0.999, eps=1e-08, weight_decay=0.0, maximize=False, amsgrad=False, fused=True, found_inf=torch.tensor(1.0, device='cpu'), grad_scale=None)
    print('actual:', repr(result[0]))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
