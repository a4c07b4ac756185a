# multi_margin_loss gives another shape on fake tensors
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F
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

x = torch.from_numpy(np.array([1.0], 'float32'))
target = torch.from_numpy(np.array(0, 'int64'))
result = F.multi_margin_loss(x, target, 1, 1.0, None, reduction='none')
own = metadata_of([result], [x, target])
def program(x, target):
    result = F.multi_margin_loss(x, target, 1, 1.0, None, reduction='none')
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)
described = fake_metadata(program, [x, target])
expected, actual = own[0][1], described[0][1]  # The shape.
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if len(actual) == len(expected) and all(a in (None, e) for a, e in zip(actual, expected)) else 1)
