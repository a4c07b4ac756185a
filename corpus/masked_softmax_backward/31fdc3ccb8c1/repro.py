# masked_softmax_backward raises NotImplementedError (metadata on meta tensors)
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

print('expected: [0.0]')
print('actual, when found: NotImplementedError: aten::_masked_softmax_backward: attempted to run this operator with Meta tensors, but there was no fake impl or Meta kernel registered. You may have run into this message while using an operator with PT2 compilation APIs (torch.compile/torch.export); in order to use this operato', flush=True)
grad_output = torch.from_numpy(np.array([1.0], 'float32'))
output = torch.from_numpy(np.array([1.0], 'float32'))
mask = torch.from_numpy(np.array([True], 'bool'))
result = torch.ops.aten._masked_softmax_backward(grad_output, output, mask, None)
own = metadata_of([result], [grad_output, output, mask])
def program(grad_output, output, mask):
    result = torch.ops.aten._masked_softmax_backward(grad_output, output, mask, None)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)
described = meta_metadata(program, [grad_output, output, mask])
print('actual:', described)
