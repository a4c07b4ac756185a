# linear_cross_entropy gives a wrong gradient for x (a negative view, batch_chunk_size, half precision)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

x = torch._neg_view(torch.from_numpy(np.array([[-1.0]], 'float16'))).requires_grad_()
linear_weight = torch.from_numpy(np.array([[2.0], [1.0]], 'float16'))
target = torch.from_numpy(np.array([0], 'int64'))
result = F.linear_cross_entropy(x, linear_weight, target, linear_bias=None, weight=None, reduction='none', ignore_index=-100, label_smoothing=0.0, options=torch.nn.LinearCrossEntropyOptions(batch_chunk_size=1, chunking_method=None))
upstream = torch.from_numpy(np.array([1.0], 'float16'))
gradients = torch.autograd.grad(result, [x], upstream, allow_unused=True)
actual = np.zeros((1, 1)) if gradients[0] is None else gradients[0].numpy(force=True)
expected = np.array([[-0.2689414213699951]])
bound = np.array([[0.0865]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
