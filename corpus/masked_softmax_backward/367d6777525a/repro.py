# masked_softmax_backward gives a result of the wrong shape (a 0-d tensor)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

grad_output = torch.from_numpy(np.array(1.0, 'float32'))
output = torch.from_numpy(np.array(1.0, 'float32'))
mask = torch.from_numpy(np.array(True, 'bool'))
result = torch.ops.aten._masked_softmax_backward(grad_output, output, mask, None)
actual = (str(result.dtype).removeprefix('torch.'), tuple(result.shape))
expected = ('float32', ())
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
