# adam gives a wrong secondary result (a strided view, grad_scale, lr)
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

x = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
grad = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
exp_avg = torch.from_numpy(np.array([1.0, 7.0, 1.0], 'float32')).as_strided((2,), (2,), 0)
exp_avg_sq = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
result = optimiser_step(adam.adam, x, grad.clone(), exp_avg, exp_avg_sq, None, lr=0.0, step=1, beta1=0.9, beta2=0.999, eps=1e-08, weight_decay=0.0, maximize=False, amsgrad=False, fused=True, found_inf=torch.tensor(0.0, device='cpu'), grad_scale=torch.tensor(1024.0, device='cpu'))
actual = result[1].numpy(force=True)
expected = np.array([0.90009765625, 0.90009765625])
bound = np.array([4.73e-07, 4.73e-07])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
