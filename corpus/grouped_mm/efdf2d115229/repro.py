# grouped_mm raises RuntimeError (8+ elements, int32 indices, metadata on fake tensors, offs)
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

print('expected: a float32 tensor of shape (1, 1, 12)')
print('actual, when found: RuntimeError: Expected inputs of BF16 type but got mat_a.dtype=torch.float32 and mat_b.dtype=torch.float32.', flush=True)
x = torch.from_numpy(np.array([[1.0, 1.0, 1.0, 1.0]], 'float32'))
other = torch.from_numpy(np.full((4, 12), 1.0, 'float32'))
offs = torch.from_numpy(np.array([0], 'int32'))
result = F.grouped_mm(x, other, offs=offs)
own = metadata_of([result], [x, other, offs])
def program(x, other, offs):
    result = F.grouped_mm(x, other, offs=offs)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)
described = fake_metadata(program, [x, other, offs])
print('actual:', described)
