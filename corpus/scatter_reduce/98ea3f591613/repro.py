# scatter_reduce raises RuntimeError (reduce=prod, vmap)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [1.0]')
print("actual, when found: RuntimeError: vmap: It looks like you're calling .item() on a Tensor. We don't support vmap over calling .item() on a Tensor, please try to rewrite what you're doing with other operations. If error is occurring somewhere inside PyTorch internals, please file a bug report.", flush=True)
def program(x, index, src):
    result = torch.scatter_reduce(x, 0, index, src, 'prod', include_self=True)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, index, src, upstream):
    def sample(x, index, src):
        def results(x):
            return program(x, index, src)[0:1]
        return (*program(x, index, src), *torch.func.vjp(results, x)[1]((upstream,)))
    return torch.func.vmap(sample, (0, 0, 0))(x, index, src)

x = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
index = torch.from_numpy(np.array([[0], [0]], 'int64'))
src = torch.from_numpy(np.array([[1.0], [0.5]], 'float32'))
upstream = torch.from_numpy(np.array([1.0], 'float32'))
result = transformed(x, index, src, upstream)
print('actual:', result)
