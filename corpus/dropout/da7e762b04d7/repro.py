# dropout shares memory otherwise than in eager mode (training)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def metadata_of(results, inputs):
    results = [torch.as_tensor(y) for y in results]
    storages = [tensor.untyped_storage()._cdata for tensor in (*inputs, *results)]
    return [(str(y.dtype).removeprefix('torch.'), tuple(y.shape), y.stride(), storages.index(storage)) for y, storage in zip(results, storages[len(inputs):], strict=True)]

def program(x):
    return (F.dropout(x, 0.5, False),)

x = torch.from_numpy(np.array([1.0], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
own = metadata_of(result, [x])
described = metadata_of(program(*[x]), [x])
expected, actual = described[0][3], own[0][3]  # The storage.
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
