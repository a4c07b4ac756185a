# adamw gives a wrong result (grad_scale, max_exp_avg_sq, NaN)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
from torch.optim import adamw, sgd

def optimiser_step(function, x, grad, *state, **options):
    lists = [[tensor] if tensor is not None or function is sgd.sgd else [] for tensor in state]
    step = options.pop('step', 0)
    counts = [[torch.tensor(step - 1.0, device=x.device if options.get('fused') else 'cpu')]] if step else []
    function([x], [grad], *lists, *counts, **options)
    return (x, *(tensor for listed in lists for tensor in listed if tensor is not None))

x = torch.from_numpy(np.array([1.0], 'float32'))
grad = torch.from_numpy(np.array([1.0], 'float32'))
exp_avg = torch.from_numpy(np.array([1.0], 'float32'))
exp_avg_sq = torch.from_numpy(np.array([np.nan], 'float32'))
max_exp_avg_sq = torch.from_numpy(np.array([1.0], 'float32'))
result = optimiser_step(adamw.adamw, x, grad.clone(), exp_avg, exp_avg_sq, max_exp_avg_sq, lr=1.0, step=1, beta1=0.9, beta2=0.999, eps=1e-08, weight_decay=0.0, maximize=False, amsgrad=True, fused=True, found_inf=torch.tensor(0.0, device='cpu'), grad_scale=torch.tensor(65536.0, device='cpu'))
actual = result[0].numpy(force=True)
expected = np.array([np.nan])
right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
