# native_group_norm_backward raises ZeroDivisionError (an empty tensor, metadata on meta tensors, weight)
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

print('expected: an empty float32 tensor of shape (1, 1, 0)')
print('actual, when found: ZeroDivisionError: float division by zero', flush=True)
grad_out = torch.from_numpy(np.zeros((1, 1, 0), 'float32'))
x = torch.from_numpy(np.zeros((1, 1, 0), 'float32'))
mean = torch.from_numpy(np.array([[1.0]], 'float32'))
rstd = torch.from_numpy(np.array([[1.0]], 'float32'))
weight = torch.from_numpy(np.array([1.0], 'float32'))
result = [gradient for gradient, wanted in zip(torch.ops.aten.native_group_norm_backward(grad_out, x, mean, rstd, weight, 1, 1, torch.Size((0,)).numel(), 1, (True, True, True)), (True, True, True), strict=True) if wanted]
own = metadata_of(result, [grad_out, x, mean, rstd, weight])
def program(grad_out, x, mean, rstd, weight):
    result = [gradient for gradient, wanted in zip(torch.ops.aten.native_group_norm_backward(grad_out, x, mean, rstd, weight, 1, 1, torch.Size((0,)).numel(), 1, (True, True, True)), (True, True, True), strict=True) if wanted]
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)
described = meta_metadata(program, [grad_out, x, mean, rstd, weight])
print('actual:', described)
