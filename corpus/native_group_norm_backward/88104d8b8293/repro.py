# native_group_norm_backward gives another dtype on fake tensors (half precision, weight)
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

grad_out = torch.from_numpy(np.array([[1.0]], 'float16'))
x = torch.from_numpy(np.array([[1.0]], 'float16'))
mean = torch.from_numpy(np.array([[1.0]], 'float32'))
rstd = torch.from_numpy(np.array([[1.0]], 'float32'))
weight = torch.from_numpy(np.array([1.0], 'float32'))
result = [gradient for gradient, wanted in zip(torch.ops.aten.native_group_norm_backward(grad_out, x, mean, rstd, weight, 1, 1, torch.Size(()).numel(), 1, (True, True, True)), (True, True, True), strict=True) if wanted]
own = metadata_of(result, [grad_out, x, mean, rstd, weight])
def program(grad_out, x, mean, rstd, weight):
    result = [gradient for gradient, wanted in zip(torch.ops.aten.native_group_norm_backward(grad_out, x, mean, rstd, weight, 1, 1, torch.Size(()).numel(), 1, (True, True, True)), (True, True, True), strict=True) if wanted]
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)
described = fake_metadata(program, [grad_out, x, mean, rstd, weight])
expected, actual = own[0][0], described[0][0]  # The dtype.
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
