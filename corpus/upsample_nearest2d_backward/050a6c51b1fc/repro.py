# upsample_nearest2d_backward gives a wrong result (8+ elements, scales_h, scales_w)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(grad_output):
    return (torch.ops.aten.upsample_nearest2d_backward(grad_output, (6, 2), (1, 1, 4, 4), 1.5, 0.6),)

grad_output = torch.from_numpy(np.array([[[[1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0], [1.0, 1.0]]]], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(grad_output)
actual = result[0].numpy(force=True)
expected = np.array([[[[2.0, 2.0, 0.0, 0.0], [1.5, 1.5, 0.0, 0.0], [1.5, 1.5, 0.0, 0.0], [1.0, 1.0, 0.0, 0.0]]]])
bound = np.array([[[[4.07e-06, 4.07e-06, 3.31e-37, 3.31e-37], [0.503, 0.503, 3.31e-37, 3.31e-37], [0.503, 0.503, 3.31e-37, 3.31e-37], [1.8e-06, 1.8e-06, 3.31e-37, 3.31e-37]]]])
right = (abs(actual - expected) <= bound) | (actual == expected) | (np.isnan(actual) & np.isnan(expected))
np.set_printoptions(floatmode='unique')
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if right.all() else 1)
