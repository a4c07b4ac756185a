# sgd raises UnsupportedOperatorException (found_inf, metadata on fake tensors)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
from torch.optim.sgd import sgd
from torch._subclasses.fake_tensor import FakeTensorMode

def optimiser_step(function, x, grad, *state, step=0, **options):
    lists = [[tensor] if tensor is not None or function is sgd else [] for tensor in state]
    counts = [[torch.tensor(step - 1.0, device=x.device if options.get('fused') else 'cpu')]] if step else []
    function([x], [grad], *lists, *counts, **options)
    return (x, *(tensor for listed in lists for tensor in listed if tensor is not None))

def metadata_of(results, inputs):
    results = [torch.as_tensor(y) for y in results]
    storages = [tensor.untyped_storage()._cdata for tensor in (*inputs, *results)]
    return [(str(y.dtype).removeprefix('torch.'), tuple(y.shape), y.stride(), storages.index(storage)) for y, storage in zip(results, storages[len(inputs):], strict=True)]

def fake_metadata(program, inputs):
    with FakeTensorMode(allow_fallback_kernels=False, allow_non_fake_inputs=True) as mode:
        mode.cache_enabled = False
        fakes = [mode.from_tensor(x) for x in inputs]
        return metadata_of(program(*fakes), fakes)

print('expected: [1.0]')
print('actual, when found: UnsupportedOperatorException: aten._fused_sgd_.default', flush=True)
x = torch.from_numpy(np.array([1.0], 'float32'))
grad = torch.from_numpy(np.array([1.0], 'float32'))
result = optimiser_step(sgd, x, grad.clone(), None, lr=1.0, momentum=0.0, dampening=0.0, nesterov=False, weight_decay=0.0, maximize=False, fused=True, grad_scale=None, found_inf=torch.tensor(1.0, device='cpu'))
own = metadata_of(result, [x, grad])
def program(x, grad):
    result = optimiser_step(sgd, x, grad.clone(), None, lr=1.0, momentum=0.0, dampening=0.0, nesterov=False, weight_decay=0.0, maximize=False, fused=True, grad_scale=None, found_inf=torch.tensor(1.0, device='cpu'))
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)
described = fake_metadata(program, [x, grad])
print('actual:', described)
