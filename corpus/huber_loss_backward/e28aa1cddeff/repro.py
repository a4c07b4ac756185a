# huber_loss_backward raises ZeroDivisionError (an empty tensor, metadata on fake tensors)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
from torch._subclasses.fake_tensor import FakeTensorMode

def metadata_of(results, inputs):
    results = [torch.as_tensor(y) for y in results]
    storages = [tensor.untyped_storage()._cdata for tensor in (*inputs, *results)]
    return [(str(y.dtype).removeprefix('torch.'), tuple(y.shape), y.stride(), storages.index(storage)) for y, storage in zip(results, storages[len(inputs):], strict=True)]

def fake_metadata(program, inputs):
    with FakeTensorMode(allow_fallback_kernels=False, allow_non_fake_inputs=True) as mode:
        mode.cache_enabled = False
        fakes = [mode.from_tensor(x) for x in inputs]
        return metadata_of(program(*fakes), fakes)

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: ZeroDivisionError: float division by zero', flush=True)
grad_output = torch.from_numpy(np.array(1.0, 'float32'))
x = torch.from_numpy(np.zeros((0,), 'float32'))
target = torch.from_numpy(np.zeros((0,), 'float32'))
result = torch.ops.aten.huber_loss_backward(grad_output, x, target, 1, 1.0)
own = metadata_of([result], [grad_output, x, target])
def program(grad_output, x, target):
    result = torch.ops.aten.huber_loss_backward(grad_output, x, target, 1, 1.0)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)
described = fake_metadata(program, [grad_output, x, target])
print('actual:', described)
