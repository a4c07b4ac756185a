# xlog1py gives other strides on fake tensors (a strided view in other, a transposed view)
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

x = torch.from_numpy(np.array([[1.0, 1.0], [1.0, 1.0]], 'float32'))
other = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0], 'float32')).as_strided((2, 2), (1, 2), 0)
result = torch.special.xlog1py(x, other)
own = metadata_of([result], [x, other])
def program(x, other):
    result = torch.special.xlog1py(x, other)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)
described = fake_metadata(program, [x, other])
expected, actual = own[0][2], described[0][2]  # The strides.
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if all(n == 1 or a == e for n, a, e in zip(own[0][1], actual, expected, strict=True)) else 1)
