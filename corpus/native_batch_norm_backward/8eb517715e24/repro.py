# native_batch_norm_backward gives other strides than in eager mode (a channels-last tensor, save_invstd, save_mean, train)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def metadata_of(results, inputs):
    results = [torch.as_tensor(y) for y in results]
    storages = [tensor.untyped_storage()._cdata for tensor in (*inputs, *results)]
    return [(str(y.dtype).removeprefix('torch.'), tuple(y.shape), y.stride(), storages.index(storage)) for y, storage in zip(results, storages[len(inputs):], strict=True)]

def program(grad_out, x, save_mean, save_invstd):
    return tuple([gradient for gradient, wanted in zip(torch.ops.aten.native_batch_norm_backward(grad_out, x, None, None, None, save_mean, save_invstd, True, 1e-05, (True, True, True)), (True, True, True), strict=True) if wanted])

grad_out = torch.from_numpy(np.array([[[[1.0, 1.0]], [[1.0, 1.0]]]], 'float32'))
x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0], 'float32')).as_strided((1, 2, 1, 2), (4, 1, 4, 2), 0)
save_mean = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
save_invstd = torch.from_numpy(np.array([1.0, 1.0], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(grad_out, x, save_mean, save_invstd)
own = metadata_of(result, [grad_out, x, save_mean, save_invstd])
described = metadata_of(program(*[grad_out, x, save_mean, save_invstd]), [grad_out, x, save_mean, save_invstd])
expected, actual = described[0][2], own[0][2]  # The strides.
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if all(n == 1 or a == e for n, a, e in zip(own[0][1], actual, expected, strict=True)) else 1)
