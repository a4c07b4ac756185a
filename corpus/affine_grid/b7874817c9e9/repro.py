# affine_grid raises RuntimeError (8+ elements, second-derivative)
# Found by fuzzops on torch 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch
import torch.nn.functional as F

print('expected: [1.0, 1.0, 1.0]')
print("actual, when found: RuntimeError: Cannot access data pointer of Tensor that doesn't have storage", flush=True)
def program(theta):
    result = F.affine_grid(theta, (1, 1, 1, 1, 1), False)
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)

def transformed(theta, tangent_of_theta, upstream):
    def results(theta):
        return program(theta)[0:1]
    def gradients(theta, upstream):
        return torch.func.vjp(results, theta)[1]((upstream,))
    return torch.func.vjp(gradients, theta, upstream)[1]((tangent_of_theta,))

theta = torch.from_numpy(np.array([[[1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0]]], 'float32'))
tangent_of_theta = torch.from_numpy(np.array([[[1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0]]], 'float32'))
upstream = torch.from_numpy(np.array([[[[[1.0, 1.0, 1.0]]]]], 'float32'))
result = transformed(theta, tangent_of_theta, upstream)
print('actual:', result)
