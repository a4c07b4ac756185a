# embedding_dense_backward accepts an invalid index
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array([1.0], 'float32'))
indices = torch.from_numpy(np.array([1], 'int64'))
print('expected: an exception: an index is out of range')
try:
    result = torch.ops.aten.embedding_dense_backward(grad_output, indices, 1, -1, False)
    print('actual:', repr(result))
except Exception as error:
    print('actual:', repr(error))
else:
    raise SystemExit(1)
