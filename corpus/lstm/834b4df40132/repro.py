# lstm raises TypeError (2+ params)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, hx, cx, params_0, params_1):
    return tuple(torch.lstm(x, [hx, cx], [params_0, params_1], False, 1, 0.0, True, False, False))

print('expected: [0.8271083]')
print('actual, when found: TypeError: expected Tensor() for op: torch.ops.aten.mkldnn_rnn_layer.default', flush=True)
x = torch.from_numpy(np.array([[[1.0]]], 'float32'))
hx = torch.from_numpy(np.array([[[1.0]]], 'float32')).requires_grad_()
cx = torch.from_numpy(np.array([[[1.0]]], 'float32'))
params_0 = torch.from_numpy(np.array([[1.0], [1.0], [1.0], [1.0]], 'float32'))
params_1 = torch.from_numpy(np.array([[1.0], [1.0], [1.0], [1.0]], 'float32'))
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, hx, cx, params_0, params_1)
print('actual:', result[0].numpy(force=True))
