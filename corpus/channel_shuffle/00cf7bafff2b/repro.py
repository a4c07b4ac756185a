# channel_shuffle gives other strides than in eager mode (a channels-last tensor)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

def metadata_of(results, inputs):
    results = [torch.as_tensor(y) for y in results]
    storages = [tensor.untyped_storage()._cdata for tensor in (*inputs, *results)]
    return [(str(y.dtype).removeprefix('torch.'), tuple(y.shape), y.stride(), storages.index(storage)) for y, storage in zip(results, storages[len(inputs):], strict=True)]

def program(x):
    return (F.channel_shuffle(x, 2),)

x = torch.from_numpy(np.array([1.0, 1.0, 1.0, 1.0], 'float32')).as_strided((1, 2, 1, 2), (4, 1, 4, 2), 0)
compiled = torch.compile(program, fullgraph=True)
result = compiled(x)
own = metadata_of(result, [x])
described = metadata_of(program(*[x]), [x])
expected, actual = described[0][2], own[0][2]  # The strides.
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if all(n == 1 or a == e for n, a, e in zip(own[0][1], actual, expected, strict=True)) else 1)
