# mse_loss_backward raises ZeroDivisionError (an empty tensor, metadata on meta tensors)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def metadata_of(results, inputs):
    results = [torch.as_tensor(y) for y in results]
    storages = [tensor.untyped_storage()._cdata for tensor in (*inputs, *results)]
    return [(str(y.dtype).removeprefix('torch.'), tuple(y.shape), y.stride(), storages.index(storage)) for y, storage in zip(results, storages[len(inputs):], strict=True)]

def meta_metadata(program, inputs):
    metas = [torch.empty_strided(x.shape, x.stride(), dtype=x.dtype, device='meta') for x in inputs]
    return [(dtype, shape) for dtype, shape, *_ in metadata_of(program(*metas), metas)]

print('expected: an empty float32 tensor of shape (0,)')
print('actual, when found: ZeroDivisionError: float division by zero', flush=True)
grad_output = torch.from_numpy(np.array(1.0, 'float32'))
x = torch.from_numpy(np.zeros((0,), 'float32'))
target = torch.from_numpy(np.zeros((0,), 'float32'))
result = torch.ops.aten.mse_loss_backward(grad_output, x, target, 1)
own = metadata_of([result], [grad_output, x, target])
def program(grad_output, x, target):
    result = torch.ops.aten.mse_loss_backward(grad_output, x, target, 1)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)
described = meta_metadata(program, [grad_output, x, target])
print('actual:', described)
