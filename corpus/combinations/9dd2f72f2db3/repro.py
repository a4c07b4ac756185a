# combinations raises NotImplementedError (metadata on meta tensors)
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

print('expected: an empty float32 tensor of shape (0, 2)')
print('actual, when found: NotImplementedError: aten::masked_select: attempted to run this operator with Meta tensors, but there was no fake impl or Meta kernel registered. You may have run into this message while using an operator with PT2 compilation APIs (torch.compile/torch.export); in order to use this operator with thos', flush=True)
x = torch.from_numpy(np.array([1.0], 'float32'))
result = torch.combinations(x, 2, False)
own = metadata_of([result], [x])
def program(x):
    result = torch.combinations(x, 2, False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)
described = meta_metadata(program, [x])
print('actual:', described)
