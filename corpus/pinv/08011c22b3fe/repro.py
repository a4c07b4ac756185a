# pinv raises RuntimeError (a negative view, second-derivative by forward over forward)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

print('expected: [1.0]')
print('actual, when found: RuntimeError: !this_view_meta->has_fw_view() INTERNAL ASSERT FAILED at "/__w/pytorch/pytorch/torch/csrc/autograd/autograd_meta.cpp":257, please report a bug to PyTorch. Expected the output of forward differentiable view operations to have the tangent have the same layout as primal', flush=True)
def program(x):
    result = torch.linalg.pinv(x, rtol=None, hermitian=False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(x, tangent_of_x):
    def results(x):
        return program(x)[0:1]
    def tangents(x):
        return torch.func.jvp(results, (x,), (tangent_of_x,))[1]
    return torch.func.jvp(tangents, (x,), (tangent_of_x,))[1]

x = torch._neg_view(torch.from_numpy(np.array([[[-1.0]]], 'float32')))
tangent_of_x = torch.from_numpy(np.array([[[1.0]]], 'float32'))
result = transformed(x, tangent_of_x)
print('actual:', result)
