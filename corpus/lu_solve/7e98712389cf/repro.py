# lu_solve raises RuntimeError (complex numbers, int32 indices, left, second-derivative by forward over reverse)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [[(1-0j)]]')
print('actual, when found: RuntimeError: !this_view_meta->has_fw_view() INTERNAL ASSERT FAILED at "/__w/pytorch/pytorch/torch/csrc/autograd/autograd_meta.cpp":257, please report a bug to PyTorch. Expected the output of forward differentiable view operations to have the tangent have the same layout as primal', flush=True)
def program(x, pivots, other):
    result = torch.linalg.lu_solve(x, pivots, other, left=False, adjoint=False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, pivots, other, tangent_of_x, upstream):
    def results(x):
        return program(x, pivots, other)[0:1]
    def gradients(x):
        return torch.func.vjp(results, x)[1]((upstream,))
    return torch.func.jvp(gradients, (x,), (tangent_of_x,))[1]

x = torch.from_numpy(np.array([[1 + 0j]], 'complex64'))
pivots = torch.from_numpy(np.array([1], 'int32'))
other = torch.from_numpy(np.array([[1 + 0j]], 'complex64'))
tangent_of_x = torch.from_numpy(np.array([[1 + 0j]], 'complex64'))
upstream = torch.from_numpy(np.array([[1 + 1j]], 'complex64'))
result = transformed(x, pivots, other, tangent_of_x, upstream)
print('actual:', result)
