# masked_softmax_backward raises UnsupportedOperatorException (metadata on fake tensors)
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

print('expected: [0.0]')
print('actual, when found: UnsupportedOperatorException: aten._masked_softmax_backward.default', flush=True)
grad_output = torch.from_numpy(np.array([1.0], 'float32'))
output = torch.from_numpy(np.array([1.0], 'float32'))
mask = torch.from_numpy(np.array([True], 'bool'))
result = torch.ops.aten._masked_softmax_backward(grad_output, output, mask, None)
own = metadata_of([result], [grad_output, output, mask])
def program(grad_output, output, mask):
    result = torch.ops.aten._masked_softmax_backward(grad_output, output, mask, None)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)
described = fake_metadata(program, [grad_output, output, mask])
print('actual:', described)
