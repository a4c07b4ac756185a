# linear_cross_entropy raises RuntimeError (an unbatched input, label_smoothing, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [0.0]')
print('actual, when found: RuntimeError: vmap: inplace arithmetic(self, *extra_args) is not possible because there exists a Tensor `other` in extra_args that has more elements than `self`. This happened due to `other` being vmapped over but `self` not being vmapped over in a vmap. Please try to use out-of-place operators inst', flush=True)
def program(x, linear_weight, target):
    result = F.linear_cross_entropy(x, linear_weight, target, linear_bias=None, weight=None, reduction='none', ignore_index=-100, label_smoothing=1.0, options=None)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, linear_weight, target):
    def sample(x, linear_weight, target):
        return program(x, linear_weight, target)
    return torch.func.vmap(sample, (None, None, 0))(x, linear_weight, target)

x = torch.from_numpy(np.array([[1.0]], 'float32'))
linear_weight = torch.from_numpy(np.array([[1.0]], 'float32'))
target = torch.from_numpy(np.array([[0], [0]], 'int64'))
result = transformed(x, linear_weight, target)
print('actual:', result)
