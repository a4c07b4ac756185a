# native_group_norm gives another dtype on fake tensors (bias, half precision)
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

x = torch.from_numpy(np.array([[1.0]], 'float16'))
bias = torch.from_numpy(np.array([1.0], 'float32'))
result = torch.ops.aten.native_group_norm(x, None, bias, 1, 1, torch.Size(()).numel(), 1, 1e-05)
own = metadata_of(result, [x, bias])
def program(x, bias):
    result = torch.ops.aten.native_group_norm(x, None, bias, 1, 1, torch.Size(()).numel(), 1, 1e-05)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)
described = fake_metadata(program, [x, bias])
expected, actual = own[1][0], described[1][0]  # The dtype.
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
