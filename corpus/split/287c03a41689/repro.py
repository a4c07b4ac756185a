# split raises RuntimeError (out= a negative view)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [1.0]')
print("actual, when found: RuntimeError:  fallback doesn't currently support mutable TensorLists with negation inputs. Please materialize all the negation input tensor(s) in the mutable TensorList inputs before calling aten::split_with_sizes_copy", flush=True)
x = torch.from_numpy(np.array([1.0], 'float32'))
out_0 = torch._neg_view(torch.from_numpy(np.array([7.0], 'float32')))
out = (out_0,)
torch.split_with_sizes_copy(x, (1,), 0, out=out)
print('actual:', out_0.numpy(force=True))
