# lstm gives a result of the wrong dtype (2+ params, bfloat16)
# Found by fuzzops on torch/compile 2.13.0+cpu. Exits with 0 once the bug is gone.
import numpy as np
import torch

def program(x, hx, cx, params_0, params_1):
    return tuple(torch.lstm(x, [hx, cx], [params_0, params_1], False, 1, 0.0, True, False, False))

x = torch.from_numpy(np.array([[[1.0]]], 'float32')).to('cpu', torch.bfloat16)
hx = torch.from_numpy(np.array([[[1.0]]], 'float32')).to('cpu', torch.bfloat16)
cx = torch.from_numpy(np.array([[[1.0]]], 'float32')).to('cpu', torch.bfloat16)
params_0 = torch.from_numpy(np.array([[1.0], [1.0], [1.0], [1.0]], 'float32')).to('cpu', torch.bfloat16)
params_1 = torch.from_numpy(np.array([[1.0], [1.0], [1.0], [1.0]], 'float32')).to('cpu', torch.bfloat16)
compiled = torch.compile(program, fullgraph=True)
result = compiled(x, hx, cx, params_0, params_1)
actual = (str(result[0].dtype).removeprefix('torch.'), tuple(result[0].shape))
expected = ('bfloat16', (1, 1, 1))
print('expected:', expected)
print('actual:  ', actual)
raise SystemExit(0 if actual == expected else 1)
