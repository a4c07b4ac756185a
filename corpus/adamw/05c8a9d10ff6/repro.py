# adamw raises RuntimeError (decompositions=functional, grad_scale)
# Found by fuzzops on torch/export 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
from torch.optim import adamw, sgd

def optimiser_step(function, x, grad, *state, **options):
    lists = [[tensor] if tensor is not None or function is sgd.sgd else [] for tensor in state]
    step = options.pop('step', 0)
    counts = [[torch.tensor(step - 1.0, device=x.device if options.get('fused') else 'cpu')]] if step else []
    function([x], [grad], *lists, *counts, **options)
    return (x, *(tensor for listed in lists for tensor in listed if tensor is not None))

def program(x, grad, exp_avg, exp_avg_sq):
    return tuple(optimiser_step(adamw.adamw, x, grad.clone(), exp_avg, exp_avg_sq, None, lr=1.0, step=1, beta1=0.9, beta2=0.999, eps=1e-08, weight_decay=0.0, maximize=False, amsgrad=False, fused=True, found_inf=torch.tensor(0.0, device='cpu'), grad_scale=torch.tensor(1024.0, device='cpu')))

print('expected: [0.7152217]')
print('actual, when found: RuntimeError: false INTERNAL ASSERT FAILED at "/__w/pytorch/pytorch/build/aten/src/ATen/RegisterFunctionalization_3.cpp":24684, please report a bug to PyTorch. mutating a non-functional tensor with a functional tensor is not allowed. Please ensure that all of your inputs are wrapped inside of a func', flush=True)
x = torch.from_numpy(np.array([1.0], 'float32'))
grad = torch.from_numpy(np.array([1.0], 'float32'))
exp_avg = torch.from_numpy(np.array([1.0], 'float32'))
exp_avg_sq = torch.from_numpy(np.array([1.0], 'float32'))
class Model(torch.nn.Module):
    def forward(self, x, grad, exp_avg, exp_avg_sq):
        return self.program(x, grad, exp_avg, exp_avg_sq)
model = Model()
model.program = program
exported = torch.export.export(model, (x, grad, exp_avg, exp_avg_sq), strict=False)
exported = exported.run_decompositions({})
compiled = exported.module()
result = compiled(x, grad, exp_avg, exp_avg_sq)
print('actual:', result[0].numpy(force=True))
